#include "tests/support/Desktop.h"
#include "tests/support/HastyUser.h"
#include "tests/support/SoundServer.h"

#include <QSignalSpy>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

namespace {

/// One source of noise, so that a hint has to take parts from it.
void openNoise(Workspace& workspace, const Scratch& folder)
{
    save(*recordingOf(noise(2, 16'000), 8000), folder / "noise.wav");
    Settings settings;
    settings.components.count = 6;
    settings.cut.sources = 1;
    workspace.analyser.setSettings(settings);
    workspace.opener.open(textOf(folder / "noise.wav"));
    waitUntil([&] { return workspace.session.isAnalysed(); });
}

/// For a new source.
void drawHint(Workspace& workspace, double lowHz)
{
    workspace.focus.selectSources({});
    workspace.corrector.addHints({{{0, 16'000}, lowHz, lowHz + 1000, {}}}, Hint::Kind::Mostly);
}

bool meetsItsHints(Workspace& workspace)
{
    waitUntil([&] { return !workspace.corrector.worker().isBusy(); });
    const Document& document = workspace.session.document();
    return std::ranges::all_of(document.hints(), [&](const Hint& hint) {
        return !document.source(hint.source)->components.empty();
    });
}

} // namespace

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
        Workspace workspace;
        openNoise(workspace, folder);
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

    void aHintUndoneBeforeItsRefitIsMetWhenRedone()
    {
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        QUndoStack& history = workspace.session.history();
        const Document start = workspace.session.document();
        drawHint(workspace, 500);
        workspace.edits.setMuted({2}, true);
        history.setIndex(0);
        waitUntil([&] { return !workspace.corrector.worker().isBusy(); });
        QVERIFY(workspace.session.document() == start);
        for (const int steps : {1, 2}) {
            history.redo();
            QVERIFY(meetsItsHints(workspace));
            QCOMPARE(history.index(), steps);
        }
        QVERIFY(workspace.session.document().source(2)->style.muted);
    }

    void aHintWhoseRefitWasOvertakenIsMetWhenTheNextIsUndone()
    {
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        QUndoStack& history = workspace.session.history();
        drawHint(workspace, 500);
        drawHint(workspace, 2500);
        QVERIFY(meetsItsHints(workspace));
        const Document both = workspace.session.document();
        history.undo();
        QVERIFY(meetsItsHints(workspace));
        history.redo();
        QVERIFY(workspace.session.document() == both);
    }

    void aRefitThatArrivesAfterASaveIsUnsavedWork()
    {
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        drawHint(workspace, 500);
        workspace.session.history().setClean();
        QVERIFY(meetsItsHints(workspace));
        QVERIFY(!workspace.session.history().isClean());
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
