#include "core/dsp/Demo.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"

#include <QAbstractItemModelTester>

using namespace stemma;
using namespace stemma::test;

/// Work piles up as steps, and each can be taken back by itself.
class StepsTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    const std::filesystem::path m_project = m_folder / "work.stemma";

    static SourceId selected(const WindowDriver& ui) { return *ui.focus.sources().begin(); }

    /// How far the mixes of two documents differ, relative to the peak.
    static double changeIn(Span seconds, const Document& after, const Document& before)
    {
        const int rateHz = before.recording()->rateHz();
        const auto mixOf = [&](const Document& document) {
            const SampleRange range{std::llround(seconds.low * rateHz),
                                    std::llround(seconds.high * rateHz)};
            return renderSources(document, {remixGains(document)}, range).front();
        };
        return relativeError(mixOf(after).cells(), mixOf(before).cells());
    }

    static void separateTime(WindowDriver& ui, Span seconds)
    {
        ui.press("Esc");
        ui.drag(ui.inSpectrogram(seconds.low, 500), ui.inSpectrogram(seconds.high, 500));
        ui.press("Ctrl+Return");
        ui.settle();
    }

    /// Separates a stretch of time, and mutes one branch of its tree as a source of this name.
    static SourceId repair(WindowDriver& ui, Span seconds, const QString& name)
    {
        separateTime(ui, seconds);
        ui.press("Esc, Down, Down, N");
        WindowDriver::enter(name);
        ui.press("M");
        return selected(ui);
    }

    void saveWork(WindowDriver& ui) const
    {
        ui.expectFileDialog(textOf(m_project));
        ui.press("Ctrl+S");
        ui.settle();
    }

private slots:
    void initTestCase() { save(*synthesiseDemo().mixture, m_folder / "take.wav"); }
    void cleanup() { std::filesystem::remove(m_project); }

    void switchingARepairOffAfterReopeningLeavesTheRestAsItWas()
    {
        WindowDriver first;
        first.open(m_folder / "take.wav");
        first.click(first.inSpectrogram(marimba));
        const SourceId mutedAllThrough = selected(first);
        first.press("M");
        const Document muted = first.document();
        const SourceId early = repair(first, {1, 4}, "Early");
        const SourceId late = repair(first, {3, 6}, "Late");
        QCOMPARE(first.steps.topLevelItemCount(), 3);
        saveWork(first);

        WindowDriver ui;
        ui.open(m_project);
        const Document repaired = ui.document();
        QVERIFY(repaired.sources() == first.document().sources());
        QCOMPARE_LT(changeIn({0, 8}, repaired, first.document()), sumTolerance);
        // A tenth of a second is more than the window over which a step fades.
        const std::array<Span, 2> unrepaired{{{0, 0.9}, {6.1, 8}}};
        for (const Span seconds : unrepaired) {
            QCOMPARE_LT(changeIn(seconds, repaired, muted), sumTolerance);
        }
        QCOMPARE_GT(changeIn({1, 2.9}, repaired, muted), 0.01);
        QCOMPARE_GT(changeIn({4.2, 6}, repaired, muted), 0.01);

        ui.click(ui.onSwitch(1));
        ui.settle();
        const Document without = ui.document();
        QVERIFY(!without.steps()[1].isOn);
        QVERIFY(without.steps()[0] == repaired.steps()[0]);
        QVERIFY(without.steps()[2] == repaired.steps()[2]);
        QCOMPARE_LT(changeIn({0, 2.9}, without, muted), sumTolerance);
        QCOMPARE_LT(changeIn({4.2, 8}, without, repaired), sumTolerance);
        QCOMPARE_GT(changeIn({3, 4}, without, muted), 0.01);
        QCOMPARE_LT(sumError(without, {0, without.recording()->length()}), sumTolerance);

        QVERIFY(without.source(early) == nullptr);
        QVERIFY(*without.source(late) == *repaired.source(late));
        QVERIFY(*without.source(mutedAllThrough) == *muted.source(mutedAllThrough));
        for (const Source& source : without.sources()) {
            QVERIFY(source.style == repaired.source(source.id)->style);
        }

        ui.click(ui.onSwitch(1));
        QVERIFY(ui.document() == repaired);
    }

    void aStepIsRedoneRemovedAndBroughtBackThroughTheList()
    {
        WindowDriver ui;
        const QAbstractItemModelTester tester(ui.steps.model());
        ui.open(m_folder / "take.wav");
        const Document start = ui.document();
        const SourceId early = repair(ui, {1, 4}, "Early");
        separateTime(ui, {3, 6});
        const Document repaired = ui.document();

        ui.click(ui.onStep(1));
        QCOMPARE(ui.focus.step()->id, repaired.steps()[1].id);
        ui.click("advanced");
        ui.click("componentsSetting");
        WindowDriver::enter("40");
        ui.press("Ctrl+R");
        ui.settle();
        const Document redone = ui.document();
        QCOMPARE(redone.steps().size(), 3U);
        QCOMPARE(redone.steps()[1].leaves.size(), 40U);
        QVERIFY(redone.steps()[2].analysed == repaired.steps()[2].analysed);
        QVERIFY(redone.source(early)->style == repaired.source(early)->style);
        QVERIFY(redone.source(early)->holdsSound());

        ui.choose("removeStep");
        QCOMPARE(ui.steps.topLevelItemCount(), 2);
        QCOMPARE(ui.document().steps()[1].id, repaired.steps()[2].id);
        QCOMPARE_LT(changeIn({0, 8}, ui.document(), start), sumTolerance);

        ui.press("Ctrl+Z");
        QCOMPARE(ui.steps.topLevelItemCount(), 3);
        QVERIFY(ui.document() == redone);
        ui.press("Ctrl+Z");
        QVERIFY(ui.document() == repaired);
    }

    void theKeysChooseAStepAndSwitchIt()
    {
        WindowDriver ui;
        ui.open(m_folder / "take.wav");
        separateTime(ui, {1, 4});
        ui.press("Ctrl+K, Ctrl+PgUp, Ctrl+K");
        ui.settle();
        QVERIFY(!ui.session.isAnalysed());
        QCOMPARE(ui.steps.currentIndex().row(), 0);
        QCOMPARE(ui.steps.topLevelItem(0)->checkState(0), Qt::Unchecked);
        ui.press("Ctrl+PgDown, Ctrl+K");
        QCOMPARE(ui.focus.step()->id, 1);
    }

    void manyStepsAndAllSettingsFitALowScreen()
    {
        WindowDriver ui({1280, 720});
        ui.open(m_folder / "take.wav");
        for (int second = 0; second < 7; ++second) {
            separateTime(ui, {second + 0.1, second + 0.6});
        }
        ui.click("advanced");
        ui.settle();
        QCOMPARE(ui.window.size(), QSize(1280, 720));
        QVERIFY(ui.steps.viewport()->rect().contains(
            ui.steps.visualItemRect(ui.steps.topLevelItem(7)).center()));
    }

    void aBranchWhoseSoundALaterStepHasTakenCanStillBeAssigned()
    {
        WindowDriver ui;
        ui.open(m_folder / "take.wav");
        separateTime(ui, {2, 3});
        separateTime(ui, {1, 4});
        ui.click(ui.onStep(1));
        ui.click(ui.onBranch(0));
        ui.press("9");
        QCOMPARE(ui.session.history().undoText(), "Assign to Source 9");
        ui.click(ui.onBranch(1));
        ui.press("N");
        QCOMPARE(ui.session.history().undoText(), "New Source");
    }

    void aHintIsSwitchedOffOrErasedAfterReopening()
    {
        WindowDriver first;
        first.open(m_folder / "take.wav");
        first.click(first.inSpectrogram(bird));
        first.press("M");
        const Document unhinted = first.document();
        first.drag(first.inSpectrogram(2, 500), first.inSpectrogram(3, 500));
        first.choose("hintSilent");
        saveWork(first);

        WindowDriver ui;
        ui.open(m_project);
        QCOMPARE_GT(changeIn({2, 3}, ui.document(), unhinted), 0.01);
        ui.click(ui.onSwitch(1));
        QCOMPARE_LT(changeIn({0, 8}, ui.document(), unhinted), sumTolerance);
        ui.click(ui.onSwitch(1));
        QCOMPARE_LT(changeIn({0, 8}, ui.document(), first.document()), sumTolerance);

        ui.press("Q");
        ui.click(ui.inSpectrogram(2.5, 500));
        ui.settle();
        QCOMPARE(ui.steps.topLevelItem(0)->childCount(), 0);
        QVERIFY(ui.document().sources() == unhinted.sources());
        QCOMPARE_LT(changeIn({0, 8}, ui.document(), unhinted), sumTolerance);
    }
};

STEMMA_TEST(StepsTest)
#include "StepsTest.moc"
