#include "core/io/audio/AudioReader.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"

#include <csignal>

using namespace stemma;
using namespace stemma::test;

/// What the command line does to the user's files when things go wrong.
class SafetyTest : public QObject {
    Q_OBJECT

    const Encodings m_files;

    /// A line of the shell, in which `separate` is a quick run of the program.
    Outcome shell(const QByteArray& line) const
    {
        saveBytes("separate() { $AS \"" STEMMA_CLI "\" separate --iterations 3 \"$@\"; }\n" + line,
                  m_files / "script");
        return runIn(m_files, "bash", "script");
    }

    QMap<QString, QByteArray> contentsOf(const char* folder) const
    {
        QMap<QString, QByteArray> contents;
        for (const QString& name : namesIn(m_files / folder)) {
            contents[name] = bytesOf(m_files / folder / name.toStdString());
        }
        return contents;
    }

private slots:
    void anyPathWorksInAnyLocale()
    {
        const std::string name = "-old žluť 録音 100%s 'a' \"b\".mp3";
        std::filesystem::rename(m_files.encode("plain.mp3"), m_files / name);
        QCOMPARE(shell("export LC_ALL=C; separate -old* -o 'ý 100%d' --sources 2").status, 0);
        QCOMPARE_LT(sumError(m_files / "ý 100%d", *readRecording(m_files / name)), sumTolerance);
    }

    void aPipeIsReadAndACutFileIsAnnounced()
    {
        const RecordingPtr cut = readRecording(m_files.cut(m_files.encode("a.flac")));
        const Outcome outcome = shell("cat cut*.flac | separate /dev/stdin -o piped --json");
        QVERIFY(outcome.errors.contains("warning: /dev/stdin: it was cut short"));
        QCOMPARE_LT(sumError(m_files / "piped", *cut), sumTolerance);
    }

    void oneSourcePassesThroughBitForBit()
    {
        AudioBlock samples = noise(2, 30'000);
        samples(0, 5) = -1;
        samples(1, 5) = 1;
        for (const auto& [format, name] :
             {std::pair{SampleFormat::Pcm16, "pcm16"}, {SampleFormat::Pcm24, "pcm24"}}) {
            save(*recordingOf(samples), m_files / "exact.wav", format);
            shell("separate exact.wav -o exact --overwrite --sources 1 --format " +
                  QByteArray(name));
            QVERIFY(bytesOf(m_files / "exact/source-1.wav") == bytesOf(m_files / "exact.wav"));
        }
    }

    void overwritingRemovesOnlyItsOwnStaleStems()
    {
        QCOMPARE(shell("separate tones.wav -o own --sources 6 && cp own/source-3.wav "
                       "own/source-9.wav && echo edited >> own/source-4.wav && "
                       "separate tones.wav -o own --sources 6 --overwrite --only source-1")
                     .status,
                 0);
        QCOMPARE(namesIn(m_files / "own").size(), 7);
        QCOMPARE(
            shell("separate own/source-5.wav -o own --sources 2 --overwrite --format flac").status,
            0);
        QCOMPARE(namesIn(m_files / "own"),
                 (QStringList{"source-1.flac", "source-2.flac", "source-4.wav", "source-5.wav",
                              "source-9.wav"}));
    }

    void aFailedRunHarmsNothing_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const char* name, const QByteArray& line, const QByteArray& cause) {
            QTest::newRow(name) << line + " -o kept --overwrite" << cause;
        };
        row("no room", "ulimit -f 40; separate tones.wav", ".wav: cannot be written");
        row("no room for FLAC", "ulimit -f 40; separate tones.wav --format flac",
            ".flac: cannot be written");
        row("read-only",
            "chmod a=rx kept; trap 'chmod u+w kept' EXIT\n"
            "((EUID)) || AS='setpriv --bounding-set=-dac_override'; separate tones.wav",
            "kept: cannot be written: Permission denied");
        row("the input", "separate kept/source-2.wav --sources 2", "is the recording itself");
        row("no memory", "ulimit -v 1000000; separate tones.wav --hop 1 --components 1000",
            "tones.wav: needs about");
        save(*recordingOf(noise(9, 99)), m_files / "nine.wav");
        row("nine channels", "separate nine.wav --format flac", "FLAC cannot hold its 9 channels");
        const QByteArray hints = R"('{"hints": [{"source": "a", "start": 0, "end": 1}]}')";
        row("hints in UTF-16",
            "echo " + hints + " | iconv -t UTF-16 > h; separate tones.wav --hints h",
            "h: is saved as UTF-16");
        row("a clock time in hints",
            "echo " + hints + " | sed s/1/0:01.0/ > h; separate tones.wav --hints h",
            "A time has to be a number of seconds");
        row("a quoted clock time in hints",
            "echo " + hints + R"( | sed 's/1/"0:01.0"/' > h; separate tones.wav --hints h)",
            R"(h: hint 1: "end" is "0:01.0", but has to be a number of seconds)");
        row("bad hints", "echo '{\"hints\": 1}' > h; separate tones.wav --hints h", "h: \"hints\"");
    }
    void aFailedRunHarmsNothing()
    {
        QFETCH(QByteArray, line);
        QFETCH(QByteArray, cause);
        QCOMPARE(shell("separate tones.wav -o kept --overwrite --sources 3").status, 0);
        const auto before = contentsOf("kept");
        const Outcome outcome = shell(line);
        QVERIFY2(outcome.errors.contains(cause), outcome.errors);
        QCOMPARE(outcome.status, 1);
        QVERIFY(contentsOf("kept") == before);
    }

    void aFullStandardOutputIsAFailure()
    {
        for (const char* options :
             {"", "--json", "--json --sources 120", "--subfolders", "--help"}) {
            const Outcome outcome =
                shell("separate tones.wav -o full --overwrite > /dev/full " + QByteArray(options));
            QCOMPARE(outcome.errors,
                     "stemma-cli: standard output: cannot be written: No space left on device\n");
            QCOMPARE(outcome.status, 1);
        }
    }

    void numbersAreDecimalAndAWrongOneIsExplained()
    {
        const Outcome padded = shell("separate tones.wav -o padded --json --sources 010 "
                                     "--components 018 --channels 02 --seed 09");
        QCOMPARE(padded.json()["sources"], 10);
        QCOMPARE(padded.json()["components"], 18);
        for (const auto& [option, cause] :
             {std::pair{"--channels 0",
                        R"(--channels: must be a whole number from 1 to 64, not "0")"},
              {"--sources 0x10", "--sources: must be a whole number from 1"},
              {"--start 0:01.0", R"(in plain digits such as 61.5, not "0:01.0")"},
              {"--threshold 0,5", "--threshold: must be from 0 to 1, such as 0.5"}}) {
            const Outcome outcome = shell("separate tones.wav -o wrong " + QByteArray(option));
            QVERIFY2(outcome.errors.contains(cause), outcome.errors);
            QCOMPARE(outcome.status, 2);
        }
    }

    void anInterruptedRunHarmsNothing()
    {
        save(*recordingOf(noise(1, 3'000'000), 8000), m_files / "long.wav");
        QCOMPARE(shell("separate tones.wav -o stopped --sources 2").status, 0);
        const auto before = contentsOf("stopped");
        for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
            QProcess process;
            process.setWorkingDirectory(m_files.path());
            process.start(STEMMA_CLI, QProcess::splitCommand(
                                          u"separate long.wav -o stopped --overwrite --threads "
                                          "1 --components 12 --iterations 1 --sources 12"));
            QVERIFY(
                QTest::qWaitFor([&] { return namesIn(m_files / "stopped").size() > 2; }, 60'000));
            kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished());
            auto after = contentsOf("stopped");
            const auto parts =
                after.removeIf([](auto file) { return file.key().endsWith(".part"); });
            QVERIFY(after == before);
            QCOMPARE(parts > 0, signal == SIGKILL);
        }
        shell("touch -d yesterday stopped/.*.part; separate tones.wav -o stopped --sources 2 "
              "--overwrite");
        QVERIFY(contentsOf("stopped") == before);
    }
};

STEMMA_TEST(SafetyTest)
#include "SafetyTest.moc"
