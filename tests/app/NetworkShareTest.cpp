#include "core/document/project/Project.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QTest>

using namespace stemma;
using namespace stemma::test;
namespace fs = std::filesystem;

/// Saving and batches on a file system with no locks, which will not rename what is open.
class NetworkShareTest : public QObject {
    Q_OBJECT

    Outcome run(const QString& arguments) const
    {
        return runIn(m_scratch, STEMMA_CLI, "separate --components 6 --sources 2 " + arguments);
    }

    void start(QProcess& process, const QString& arguments) const
    {
        process.setWorkingDirectory(m_scratch.path());
        process.start(STEMMA_CLI, QProcess::splitCommand("separate " + arguments));
    }

    Scratch m_scratch;
    const RecordingPtr m_take = recordingOf(noise(1, 24'000));

private slots:
    void initTestCase()
    {
        save(*m_take, m_scratch / "in/a.wav");
        save(*m_take, m_scratch / "in/b.wav");
        qputenv("LD_PRELOAD", STEMMA_NETWORK_SHARE);
    }

    void everyKindOfOutputIsSavedAndReplaced()
    {
        for (const char* format : {"float", "flac"}) {
            const Outcome outcome = run(QString("in/a.wav -o one --overwrite --save-project "
                                                "a.stemma --matrices a.npz "
                                                "--write stems,events --format ") +
                                        format);
            QVERIFY2(outcome.status == 0, outcome.errors);
            QCOMPARE_LT(sumError(m_scratch / "one", *m_take), sumTolerance);
            QCOMPARE(openProject(m_scratch / "a.stemma").sources().size(), 2U);
            QCOMPARE(run("in/a.wav --overwrite --without source-2 --cleaned-copy a.wav").status, 0);
        }
    }

    void aBatchIsWrittenAndReplaced()
    {
        for (int turn = 0; turn < 2; ++turn) {
            const Outcome outcome = run("in -o many --write stems,events --overwrite");
            QVERIFY2(outcome.status == 0, outcome.errors);
            QCOMPARE(namesIn(m_scratch / "many"),
                     (QStringList{"a.wav", "b.wav", "events.csv", "events.selections.txt"}));
            QCOMPARE_LT(sumError(m_scratch / "many/b.wav", *m_take), sumTolerance);
        }
    }

    void processesTakeTurns()
    {
        std::array<QProcess, 4> processes;
        for (QProcess& process : processes) {
            start(process, "in -o common --skip-existing --write stems,events");
        }
        qsizetype done = 0;
        for (QProcess& process : processes) {
            QVERIFY(process.waitForFinished());
            QVERIFY2(process.exitCode() == 0, process.readAllStandardError());
            done += process.readAllStandardOutput().count('\n');
        }
        QCOMPARE(done, 2);
        QCOMPARE(namesIn(m_scratch / "common"),
                 (QStringList{"a.wav", "b.wav", "events.csv", "events.selections.txt"}));
    }

    void aKilledBatchResumes()
    {
        QProcess process;
        start(process, "in/a.wav -o killed --skip-existing --iterations 100000 --solver plain");
        QVERIFY(QTest::qWaitFor([&] {
            std::error_code error;
            return std::ranges::any_of(
                fs::recursive_directory_iterator(m_scratch / "killed", error),
                [](const fs::path& path) { return path.extension() == ".lease"; });
        }));
        process.kill();
        process.waitForFinished();
        QCOMPARE(run("in/a.wav -o killed --skip-existing").status, 0);
        QCOMPARE(namesIn(m_scratch / "killed/in"), QStringList{"a.wav"});
        QCOMPARE_LT(sumError(m_scratch / "killed/in/a.wav", *m_take), sumTolerance);
    }

    void partsThatAKillLeftAreRemoved()
    {
        const fs::path part = m_scratch / "parts/.stemma-1.part";
        saveBytes("half a stem", part);
        last_write_time(part, fs::file_time_type::clock::now() - std::chrono::hours(1));
        QCOMPARE(run("in/a.wav -o parts").status, 0);
        QVERIFY(!exists(part));
    }
};

STEMMA_TEST(NetworkShareTest)
#include "NetworkShareTest.moc"
