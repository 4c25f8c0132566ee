#include "tests/support/HastyUser.h"
#include "tests/support/Registry.h"
#include "tests/support/SoundServer.h"
#include "tests/support/Stems.h"
#include "tests/support/WorkspaceSteps.h"

#include <QSignalSpy>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

namespace {

bool meetsItsHints(Workspace& workspace)
{
    settle(workspace);
    const Document& document = workspace.session.document();
    return std::ranges::all_of(document.hints(), [&](const Hint& hint) {
        return energyOf(stemOf(document, hint.source, hint.samples)) > 0;
    });
}

void takeApart(Workspace& workspace, NodeId branch)
{
    workspace.focus.selectBranch(branch);
    workspace.analyser.takeApart();
}

} // namespace

/// The workers and playback with no widgets, so that the sanitizers can run it.
class SessionTest : public QObject {
    Q_OBJECT

    const SoundServer m_server;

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
        auto& history = workspace.session.history();
        const Document start = workspace.session.document();
        drawHint(workspace, 500);
        workspace.edits.setMuted({2}, true);
        history.setIndex(0);
        settle(workspace);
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
        auto& history = workspace.session.history();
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

    void aLateRefitLeavesNewerPinsAlone()
    {
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        // A source that has parts, so that the hint is a correction and no search.
        workspace.edits.setSourceCount(2);
        workspace.focus.selectSources({2});
        workspace.analyser.addHints({{{0, 16'000}, 500, 1500, {}}}, HintKind::Mostly);
        const std::vector<int> all = workspace.session.document().source(1)->components;
        workspace.session.edit("Assign", workspace.session.document().withAssigned(all, 5));
        settle(workspace);
        QVERIFY(workspace.session.document().source(5) != nullptr);
        QCOMPARE(workspace.session.document().source(5)->components, all);
        workspace.session.history().undo();
        QVERIFY(meetsItsHints(workspace));
    }

    void aHintIsMetThoughAnotherGoesBeforeTheirRefit()
    {
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        drawHint(workspace, 500);
        drawHint(workspace, 2500);
        workspace.edits.dissolve();
        QVERIFY(meetsItsHints(workspace));
    }

    void hintsAndTakingApartAllCountInAnyOrder_data()
    {
        QTest::addColumn<QString>("order");
        for (const char* order : {"TH", "HT", "TT", "HTHT"}) {
            QTest::addRow("%s", order) << order;
        }
    }

    void hintsAndTakingApartAllCountInAnyOrder()
    {
        QFETCH(QString, order);
        const Scratch folder;
        Workspace workspace;
        openNoise(workspace, folder);
        for (int step = 0; step < order.size(); ++step) {
            order[step] == 'H' ? drawHint(workspace, 500 + 1000 * step)
                               : takeApart(workspace, step);
        }
        QVERIFY(meetsItsHints(workspace));
        QCOMPARE(std::ssize(workspace.session.document().steps()), 1 + order.size());
        QCOMPARE(std::ssize(workspace.session.document().components()),
                 6 + 13 * order.count('T') + order.count('H'));
        QCOMPARE(workspace.session.history().count(), order.size());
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

STEMMA_TEST(SessionTest)
#include "SessionTest.moc"
