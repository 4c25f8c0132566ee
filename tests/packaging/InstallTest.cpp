#include "core/dsp/Demo.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

namespace {

QByteArray exampleIn(const QString& language)
{
    const QRegularExpression block("```" + language + "\n(.*?)```",
                                   QRegularExpression::DotMatchesEverythingOption);
    return block.match(bytesOf(STEMMA_SOURCE "/docs/library.md")).captured(1).toUtf8();
}

} // namespace

class InstallTest : public QObject {
    Q_OBJECT

    /// What CMake said if it failed, or else nothing.
    QString failureOf(const QString& arguments) const
    {
        const Outcome outcome = runIn(m_scratch, STEMMA_CMAKE, arguments);
        return outcome.status == 0 ? "" : "failed: " + outcome.output + outcome.errors;
    }

    /// Of every header that was installed.
    QByteArray includes() const
    {
        const QDir folder(m_prefix + "/include");
        QByteArray lines;
        for (QDirIterator header(folder.path(), {"*.h"}, QDir::Files, QDirIterator::Subdirectories);
             header.hasNext();) {
            lines += "#include <" + folder.relativeFilePath(header.next()).toUtf8() + ">\n";
        }
        return lines;
    }

    Scratch m_scratch;
    const QString m_prefix = m_scratch.filePath("moved prefix");

private slots:
    void initTestCase()
    {
        QCOMPARE(failureOf("--install \"" STEMMA_BUILD "\" --prefix installed"), "");
        QVERIFY(QDir().rename(m_scratch.filePath("installed"), m_prefix));
    }

    void theDocsExampleBuildsAndSeparates()
    {
        const QByteArray all = includes();
        QVERIFY(all.contains("<stemma/core/Stemma.h>"));
        QVERIFY(QDir(m_scratch.path()).mkdir("example"));
        saveBytes(exampleIn("cpp"), m_scratch / "example/split.cpp");
        saveBytes(all, m_scratch / "example/headers.cpp");
        saveBytes(exampleIn("cmake") + "target_sources(split PRIVATE headers.cpp)\n",
                  m_scratch / "example/CMakeLists.txt");
        QCOMPARE(failureOf("-S example -B built -G \"" STEMMA_GENERATOR
                           "\" -DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ \"-DCMAKE_PREFIX_PATH=" +
                           m_prefix + '"'),
                 "");
        QCOMPARE(failureOf("--build built"), "");

        const RecordingPtr mixture = synthesiseDemo().mixture;
        save(*mixture, m_scratch / "demo.wav");
        QCOMPARE(runIn(m_scratch, m_scratch.filePath("built/split"), "demo.wav stems").status, 0);
        QVERIFY(exists(m_scratch / "stems/source-3.wav"));
        QCOMPARE_LT(sumError(m_scratch / "stems", *mixture), sumTolerance);
    }

    void bothProgramsTellTheirVersionWithNoDisplay()
    {
        qputenv("QT_QPA_PLATFORM", "none");
        for (const QString program : {"stemma", "stemma-cli"}) {
            QCOMPARE(runIn(m_scratch, m_prefix + "/bin/" + program, "--version").output.trimmed(),
                     program + " " STEMMA_VERSION);
        }
    }

    void theManualPageHasEveryOption()
    {
        const QString page =
            bytesOf(m_scratch / "moved prefix/share/man/man1/stemma-cli.1").replace("\\-", "-");
        const QRegularExpression option(R"(\n  (?:-o,)?(--[a-z-]+))");
        for (const QString command : {"separate", "export", "learn", "evaluate", "ideal"}) {
            const QString section = page.section(".SS " + command, 1).section("\n.S", 0, 0);
            const QString help =
                runIn(m_scratch, m_prefix + "/bin/stemma-cli", command + " --help").output;
            QVERIFY(help.contains(option));
            for (const QRegularExpressionMatch& match : option.globalMatch(help)) {
                const QRegularExpression entry(R"(\.TP\n\.B (-o, )?)" + match.captured(1) +
                                               R"(( .*)?\n[A-Z])");
                QVERIFY2(section.contains(entry), qPrintable(command + " " + match.captured(1)));
            }
        }
    }
};

STEMMA_TEST(InstallTest)
#include "InstallTest.moc"
