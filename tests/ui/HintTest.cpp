#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"
#include "tests/support/WindowDriver.h"

#include <QSlider>

using namespace stemma;
using namespace stemma::test;

class HintTest : public QObject {
    Q_OBJECT

private slots:
    void aBoxOrAStrokeOnOneSongFindsTheOthersInOneStep()
    {
        WindowDriver ui;
        ui.openDemo();
        ui.press("-, -");
        const Document missed = ui.document();
        for (const auto& [key, fromHz, toHz] : {std::tuple{"G", 2400, 3400}, {"W", 2850, 2850}}) {
            ui.press(QString("Esc, ") + key);
            ui.drag(ui.inSpectrogram(2.2, fromHz), ui.inSpectrogram(2.95, toHz));
            ui.settle();
            ui.press("T");
            ui.click(ui.inSpectrogram(bird));
            QCOMPARE(ui.focus.sources(), std::set{2});
            QCOMPARE(ui.session.history().undoText(), "Find a Sound");
            ui.press("Ctrl+Z");
            QVERIFY(ui.document() == missed);
        }
    }

    void aSelectionOrABranchIsFoundAndTheSliderTakesLessInOneUndoStep()
    {
        WindowDriver ui;
        ui.openDemo();
        auto& slider = ui.child<QSlider>("amount");
        QVERIFY(!slider.isVisible());
        ui.press("B");
        ui.drag(ui.inSpectrogram(2.2, 2400), ui.inSpectrogram(2.95, 3400));
        ui.click("findSelection");
        ui.settle();
        const SourceId id = *ui.focus.sources().begin();
        const auto taken = [&] { return energyOf(stemOf(ui.document(), id, {15'000, 35'000})); };
        const double usual = taken();
        QCOMPARE_GT(usual, 0.0);
        QCOMPARE(ui.focus.step()->id, 0);

        const QPoint middle = slider.mapToGlobal(slider.rect().center());
        ui.drag(middle, middle - QPoint(slider.width() / 2, 0));
        QCOMPARE_LT(taken(), usual);
        ui.press("Ctrl+Z");
        QCOMPARE(taken(), usual);
        QCOMPARE(slider.value(), 0);

        ui.press("Ctrl+Z");
        ui.click(ui.inSpectrogram(bird));
        ui.press("Ctrl+F");
        ui.settle();
        QCOMPARE(*ui.focus.sources().begin(), id);
        COMPARE_NEAR(taken() / usual, 1.0, 0.1);
    }

    void aRangeOfSilenceIsDrawnAndErased()
    {
        WindowDriver ui;
        ui.openDemo();
        const RegionPtr start = ui.focus.step()->region();
        ui.click(ui.inSpectrogram(bird));
        ui.press("F2");
        WindowDriver::enter("Bird");
        const auto darkCorner = [&] {
            ui.settle();
            return ui.window.grab({ui.window.mapFromGlobal(ui.inSpectrogram(2.7, 40)), QSize(8, 8)})
                .toImage();
        };
        // The plots move when the first message goes.
        QTRY_VERIFY(ui.notice().isEmpty());
        const QImage plain = darkCorner();
        ui.drag(ui.inSpectrogram(2, 500), ui.inSpectrogram(3, 500));
        ui.choose("hintSilent");
        QVERIFY(darkCorner() != plain);
        QVERIFY(ui.focus.step()->region() != start);

        ui.press("Q");
        ui.click(ui.inSpectrogram(2.5, 500));
        QCOMPARE(darkCorner(), plain);
        QVERIFY(ui.document().hints().empty());
        QVERIFY(ui.focus.step()->region() == start);
    }

    void aSavedSourceIsFoundAgainUnderItsName()
    {
        const Scratch folder;
        WindowDriver ui;
        ui.openDemo();
        ui.click(ui.inSpectrogram(bird));
        ui.expectFileDialog(textOf(folder / "Bird"));
        ui.choose("saveSound");
        ui.settle();
        ui.expectFileDialog(textOf(folder / "Bird.sound"));
        ui.choose("lookFor");
        ui.settle();
        const auto nameAt = [&](Spot spot) {
            ui.click(ui.inSpectrogram(spot));
            return ui.document().source(*ui.focus.sources().begin())->style.name;
        };
        QCOMPARE(nameAt(bird), "Bird");
        QCOMPARE(nameAt(marimba), "");
    }

    void aLeafIsTakenApartFurther()
    {
        WindowDriver ui;
        ui.openDemo();
        const Document start = ui.document();
        ui.click(ui.onBranch(7));
        ui.press("Shift+X");
        ui.settle();
        QCOMPARE(ui.document().steps().size(), 2U);
        QCOMPARE(ui.focus.step()->id, 1);
        QCOMPARE(ui.focus.step()->leaves.size(), 13U);
        QCOMPARE_GE(ui.focus.step()->sourceCount(), 2);
        QVERIFY(ui.document().steps()[0].analysed == start.steps()[0].analysed);
        ui.press("Ctrl+Z");
        QVERIFY(ui.document() == start);
    }
};

STEMMA_TEST(HintTest)
#include "HintTest.moc"
