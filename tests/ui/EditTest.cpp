#include "core/io/audio/AudioReader.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"
#include "ui/session/Words.h"

#include <QColorDialog>
#include <QTreeWidget>

using namespace stemma;
using namespace stemma::test;

class EditTest : public QObject {
    Q_OBJECT

private slots:
    void splitMergeAndDissolveAreNamedSteps()
    {
        WindowDriver ui;
        ui.openDemo();
        const Document start = ui.document();
        ui.click(ui.onSource(2, &SourceRow::name));
        ui.press("X");
        QCOMPARE(ui.document().sources().size(), 4U);
        QCOMPARE(ui.child<QAction>("undo").text(), "&Undo Split " + Words::name(*start.source(2)));

        ui.click(ui.onSource(4, &SourceRow::name), Qt::ControlModifier);
        ui.press("J");
        QCOMPARE(ui.document().source(2)->components, start.source(2)->components);
        QVERIFY(ui.document().source(2)->pinned);
        ui.press("Del");
        QVERIFY(ui.document() == start);
        QCOMPARE(ui.session.history().count(), 3);
    }

    void severalBranchesMakeANewSourceAndAreReleased()
    {
        WindowDriver ui;
        ui.openDemo();
        const Document start = ui.document();
        std::vector leaves{start.source(1)->components[0], start.source(3)->components[0]};
        std::ranges::sort(leaves);
        ui.click(ui.onBranch(leaves[0]));
        ui.click(ui.onBranch(leaves[1]), Qt::ControlModifier);
        ui.press("N");
        WindowDriver::enter("Odd ones");
        QCOMPARE(ui.document().source(4)->components, leaves);
        QCOMPARE(ui.document().source(4)->style.name, "Odd ones");

        ui.click(ui.onBranch(leaves[0]));
        ui.press("0");
        QCOMPARE(ui.document().source(4)->components, std::vector{leaves[1]});
    }

    void aBadgeOnTheCutDragsItsBranch()
    {
        WindowDriver ui;
        ui.openDemo();
        const NodeId branch = ui.focus.step()->tree().cutInto(3).back();
        const QPoint badge(ui.onBranch(branch).x(), ui.cutAt(ui.focus.step()->cutHeight).y());
        ui.drag(badge, ui.onSource(1, &SourceRow::name));
        QCOMPARE(ui.session.history().undoText(),
                 "Assign to " + Words::name(*ui.document().source(1)));
    }

    void aFinishedAnalysisWaitsForTheNameBeingTyped()
    {
        WindowDriver ui;
        ui.openDemo();
        const RegionPtr first = ui.focus.step()->region();
        ui.click(ui.onSource(2, &SourceRow::name));
        ui.press("F2");
        Settings reseeded;
        reseeded.components.seed = 1;
        ui.workspace.analyser.setSettings(reseeded);
        ui.choose("analyse");
        QTest::qWait(1000);
        QVERIFY(ui.focus.step()->region() == first);
        WindowDriver::enter("Mine");
        ui.settle();
        QVERIFY(ui.focus.step()->region() != first);
        QCOMPARE(ui.document().source(2)->style.name, "Mine");
    }

    void gainAndColourAreOneStepEach()
    {
        WindowDriver ui;
        ui.openDemo();
        const QPoint slider = ui.onSource(1, &SourceRow::slider);
        ui.drag(slider, slider - QPoint(200, 0));
        QCOMPARE(ui.document().source(1)->style.gainDb, -36.0F);

        ui.click(ui.onSource(1, &SourceRow::name));
        ui.expectDialog([](QWidget& dialog) {
            dynamic_cast<QColorDialog&>(dialog).setCurrentColor(0x336699);
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        ui.choose("recolour");
        QCOMPARE(ui.document().source(1)->style.colour, 0x336699U);
        QCOMPARE(ui.session.history().count(), 2);
    }

    void selectionsBecomeStepsThatExportTogether()
    {
        const Scratch folder;
        WindowDriver ui;
        ui.openDemo();
        ui.choose("removeStep");
        ui.settle();
        const Document start = ui.document();
        ui.drag(ui.inSpectrogram(1, 500), ui.inSpectrogram(3, 500));
        ui.click("separateSelection");
        ui.settle();
        ui.press("B");
        ui.drag(ui.inSpectrogram(5, 2000), ui.inSpectrogram(7, 5000));
        ui.press("Ctrl+Return");
        ui.settle();
        QCOMPARE(ui.document().steps().size(), 2U);
        COMPARE_NEAR(ui.focus.step()->area().lowHz, 2000.0, 50.0);

        ui.exportTo(folder / "");
        QCOMPARE_LT(sumError(folder / "", ui.session.recording()), sumTolerance);
        const SampleRange between{3L * 48000, 5L * 42000};
        QVERIFY(readRecording(folder / "rest.wav")->read(between) ==
                ui.session.recording().read(between));
        ui.press("Ctrl+Z, Ctrl+Z");
        QVERIFY(ui.document() == start);
    }

    void aSelectionTakesOverFromARunningAnalysis()
    {
        WindowDriver ui;
        Settings endless;
        endless.components.iterations = 100'000;
        ui.analyser.setSettings(endless);
        ui.click("tryDemo");
        waitUntil(
            [&] { return ui.analyser.worker().isBusy() && ui.spectrogram.picture().isSettled(); });
        ui.analyser.setSettings({});
        ui.drag(ui.inSpectrogram(1, 500), ui.inSpectrogram(3, 500));
        ui.press("Ctrl+Return");
        ui.settle();
        QVERIFY(ui.focus.step()->area() == ui.focus.area());
    }

    void anotherLinkageRebuildsOnlyTheTreeAndOtherPartsKeepNames()
    {
        WindowDriver ui;
        ui.openDemo();
        const AnalysisPtr first = ui.focus.step()->region()->analysis;
        ui.doubleClick(ui.onSource(2, &SourceRow::name));
        WindowDriver::enter("Mine");
        ui.click("advanced");
        WindowDriver::select(ui.window, "linkageSetting", 1);
        ui.settle();
        const Document second = ui.document();
        QCOMPARE(ui.focus.step()->settings().tree.linkage, Linkage::Average);
        QVERIFY(ui.focus.step()->region()->analysis->decomposition == first->decomposition);

        ui.click("componentsSetting");
        WindowDriver::enter("40");
        ui.click("analyseButton");
        ui.settle();
        QCOMPARE(ui.document().components().size(), 40U);
        QCOMPARE(ui.document().source(2)->style.name, "Mine");
        COMPARE_NEAR(ui.document().weight(ui.document().source(2)->components),
                     second.weight(second.source(2)->components), 0.05);
        ui.press("Ctrl+Z");
        QVERIFY(ui.document() == second);
    }

    void scoresFollowTheCut()
    {
        const Scratch folder;
        WindowDriver ui;
        ui.openDemo();
        ui.expectFileDialog('"' + saveDemoSounds(folder).join(R"(" ")") + '"');
        ui.choose("references");
        ui.settle();
        const auto worst = [&table = ui.child<QTreeWidget>("scores")](int column) {
            return std::min({table.topLevelItem(0)->text(column).toDouble(),
                             table.topLevelItem(1)->text(column).toDouble(),
                             table.topLevelItem(2)->text(column).toDouble()});
        };
        QTRY_VERIFY_WITH_TIMEOUT(worst(1) > 10 && worst(2) > 10 && worst(3) > 10, 60'000);
        ui.press("-");
        QTRY_VERIFY_WITH_TIMEOUT(worst(1) < 10, 60'000);

        ui.exportTo(folder / "ideal",
                    [](QWidget& dialog) { WindowDriver::select(dialog, "content", 6); });
        QCOMPARE(namesIn(folder / "ideal").first(), "ideal bird.wav");
    }
};

STEMMA_TEST(EditTest)
#include "EditTest.moc"
