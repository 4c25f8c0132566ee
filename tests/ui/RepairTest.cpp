#include "core/dsp/Rows.h"
#include "core/io/audio/AudioReader.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"
#include "tests/support/WindowDriver.h"
#include "ui/sources/DragOut.h"

#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QMimeData>

using namespace stemma;
using namespace stemma::test;

class RepairTest : public QObject {
    Q_OBJECT

    static constexpr Spot song{2.255, 2885};

    static int lightAt(WindowDriver& ui, Spot spot) { return ui.colourAt(spot).lightness(); }

private slots:
    void aLassoRemovesASongWhichTheResultThenLacks()
    {
        WindowDriver ui;
        ui.openDemo();
        ui.press("Ctrl+4, C");
        const int before = lightAt(ui, song);
        ui.grab(ui.inSpectrogram(2.1, 1800));
        for (const Spot corner : {Spot{2.1, 4800}, {3.1, 4800}, {3.1, 2200}}) {
            ui.point(ui.inSpectrogram(corner));
        }
        ui.release(ui.inSpectrogram(3.1, 2200));
        QCOMPARE_GT(ui.focus.shape().size(), 5U);
        ui.click("removeSelection");
        ui.settle();
        QCOMPARE(ui.session.history().undoText(), "Remove");
        QCOMPARE_LT(lightAt(ui, song), before - 30);
        QCOMPARE_GT(lightAt(ui, bird), before - 30);

        // The picture follows what is heard.
        ui.press("O");
        COMPARE_NEAR(lightAt(ui, song), before, 10);
        ui.press("D");
        QCOMPARE_LT(lightAt(ui, bird), 30);
        ui.press("Ctrl+Z");
        QCOMPARE(ui.document().steps().size(), 1U);
    }

    void gainsAreTypedAndTheLoudnessFollows()
    {
        WindowDriver ui;
        ui.openDemo();
        for (const SourceId id : {1, 2, 3}) {
            ui.click(ui.onSource(id, &SourceRow::gain));
            WindowDriver::enter("-7.5");
        }
        const LoudnessMeter& loudness = ui.workspace.loudness;
        waitUntil([&] { return loudness.after().has_value(); });
        COMPARE_NEAR(loudness.after().value() - loudness.before().value(), -7.5, 0.1);
        QVERIFY(ui.child<QLabel>("loudness").text().contains("LUFS"));
        // It was about the sources as they were found.
        waitUntil([&] { return ui.notice().isEmpty(); });

        ui.drag(ui.inSpectrogram(1, 500), ui.inSpectrogram(2, 500));
        ui.expectDialog([](QWidget& dialog) {
            dynamic_cast<QInputDialog&>(dialog).setDoubleValue(-6);
            dynamic_cast<QInputDialog&>(dialog).accept();
        });
        auto& menu = ui.child<QMenu>("localGain");
        emit menu.aboutToShow();
        menu.actions().constFirst()->trigger();
        QVERIFY(ui.document().source(1)->style.localGains ==
                (std::vector<LocalGain>{{ui.focus.area().value().samples, {0}, -6}}));
    }

    void aLaneIsLeftOutOfARepairAndAnotherSoloed()
    {
        const Scratch folder;
        save(*recordingOf(stacked(noise(1, 32'000), scaled(noise(1, 32'000, 2), 0.01F))),
             folder / "take.wav");
        WindowDriver ui;
        ui.open(folder / "take.wav");
        const Levels& loud = ui.spectrogram.picture().levels(0);
        const Levels& quiet = ui.spectrogram.picture().levels(1);
        QCOMPARE_GT(loud.cells(100, 10), quiet.cells(100, 10) + 20 * levelsPerDb);

        ui.click("lane1");
        ui.drag(ui.inSpectrogram(0.5, 500), ui.inSpectrogram(1, 500));
        ui.press("Shift+Backspace");
        ui.settle();
        QVERIFY(ui.document().steps().back().isExact());
        QCOMPARE(ui.document().steps().back().search.value().within.channels, std::vector{1});

        ui.click("laneSolo2");
        Stream stream;
        stream.setCue({std::make_shared<HeardMix>(ui.focus.heardMix()), {0, 32'000}});
        QCOMPARE_LT(std::ranges::max(stream.next(1000).samples.cells()), 0.01F);
    }

    void aSourceIsHandedOverAsAFileAndTheTreeFolds()
    {
        WindowDriver ui;
        ui.openDemo();
        const QString path = stemAsFile(ui.document(), 2)->urls().constFirst().toLocalFile();
        QVERIFY(QFileInfo(path).fileName().startsWith("Marimba, bird and shaker "));
        QVERIFY(readRecording(path.toStdString())->read({0, 9000}) ==
                stemOf(ui.document(), 2, {0, 9000}));

        const int height = ui.spectrogram.height();
        ui.press("Ctrl+T");
        ui.settle();
        QVERIFY(!ui.tree.isVisible());
        QTRY_VERIFY(ui.spectrogram.height() > height + 200);
        ui.press("Ctrl+T");
    }
};

STEMMA_TEST(RepairTest)
#include "RepairTest.moc"
