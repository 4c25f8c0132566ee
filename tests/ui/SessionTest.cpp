#include "tests/support/Desktop.h"
#include "tests/support/HastyUser.h"
#include "tests/support/SoundServer.h"

#include <QSignalSpy>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

/// The workers and playback with no widgets, so that the sanitizers can run it.
class SessionTest : public QObject {
    Q_OBJECT

    const SoundServer m_server;

public:
    static void initMain() { isolateFromDesktop(); }

private slots:
    void aCancelledJobDeliversNothingAndAFailedOneIsReported()
    {
        Worker worker;
        const QSignalSpy failures(&worker, &Worker::failed);
        std::vector<int> delivered;
        const auto take = [&](int value) { delivered.push_back(value); };
        std::atomic<bool> began = false;
        worker.run(
            "Endless",
            [&](const Progress& progress) {
                for (began = true; began; progress.report(0)) {
                }
                return 1;
            },
            take);
        waitUntil([&] { return began.load(); });
        worker.cancel();
        worker.run("Failing", [](const Progress&) -> int { throw FileError("a", "b"); }, take);
        worker.run("Quick", [](const Progress&) { return 3; }, take);
        waitUntil([&] { return !worker.isBusy(); });
        QCOMPARE(delivered, std::vector{3});
        QCOMPARE(failures.size(), 1);
        QCOMPARE(failures.first().first(), "a: b");
    }

    void playbackOutlivesEditsAndItsOwnEnd()
    {
        const Scratch folder;
        save(*recordingOf(noise(2, 16'000), 8000), folder / "noise.wav");
        Workspace workspace;
        Settings settings;
        settings.components.count = 6;
        workspace.session.setSettings(settings, {});
        workspace.session.open(textOf(folder / "noise.wav"));
        waitUntil([&] { return workspace.session.isAnalysed(); });
        workspace.player.setLooping(true);
        workspace.player.play();
        for (int sources = 1; sources <= 6; ++sources) {
            workspace.session.edit(
                "Cut", withMuted(workspace.session.document().withSourceCount(sources), 1));
            const Index before = workspace.player.position();
            waitUntil([&] { return workspace.player.position() != before; });
        }
        QVERIFY(workspace.player.isPlaying());
    }

    void hastyWorkLeavesOnlyWholeFiles()
    {
        HastyUser user(2);
        for (int round = 0; round < 6; ++round) {
            Workspace workspace;
            for (int step = 0; step < 40; ++step) {
                user.act(workspace);
            }
        }
        QCOMPARE_GT(user.soundExports(), 0);
    }
};

QTEST_GUILESS_MAIN(SessionTest)
#include "SessionTest.moc"
