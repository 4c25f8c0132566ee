#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sweeps.h"
#include "tests/support/WindowDriver.h"
#include "ui/dialogs/BatchDialog.h"
#include "ui/review/FindGrid.h"

#include <QInputDialog>
#include <QLineEdit>
#include <QPushButton>

#include <format>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int surveyRateHz = 16000;

/// The whistle at 1 s and 3 s, and one much like it at 2 s and 4 s.
void saveCard(const Scratch& folder)
{
    const Sweep other = whistle.varied(1.15, 1.05);
    for (const unsigned day : {1U, 2U, 3U}) {
        save(*recordingOf(sweepsIn(5, surveyRateHz,
                                   {{whistle, 1}, {other, 2}, {whistle, 3}, {other, 4}}, 0.02F,
                                   day)),
             folder / std::format("card/2024050{}_050000.wav", day));
    }
}

void boxTheWhistle(WindowDriver& ui)
{
    ui.press("B");
    ui.drag(ui.inSpectrogram(0.99, 5200), ui.inSpectrogram(1.21, 2900));
}

bool isWhistle(const Find& find)
{
    return std::lround(find.event.startSeconds) % 2 == 1;
}

void waitForRanks(WindowDriver& ui)
{
    ui.settle();
    waitUntil([&] { return !ui.workspace.review.isRanking(); });
}

} // namespace

class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void aBoxSearchesAFolderAndVerdictsRankTheRest()
    {
        const Scratch folder;
        saveCard(folder);
        {
            WindowDriver ui;
            const Review& review = ui.workspace.review;
            ui.open(folder / "card/20240501_050000.wav");
            boxTheWhistle(ui);
            ui.expectFileDialog(textOf(folder / "card"));
            ui.expectDialog([](QWidget& widget) {
                auto& dialog = dynamic_cast<BatchDialog&>(widget);
                dialog.findChild<QLineEdit*>("soundName")->setText("wren");
                for (const char* button : {"start", "review"}) {
                    waitUntil([&] { return !dialog.run().worker().isBusy(); });
                    dialog.findChild<QPushButton*>(button)->click();
                }
            });
            ui.press("Ctrl+Shift+F");
            waitUntil([&] { return review.count() > 0; });
            waitForRanks(ui);
            QCOMPARE(review.count(), 12);
            QVERIFY(isWhistle(review.current()));
            const FindPictures& pictures = ui.child<FindGrid>("finds").pictures();
            waitUntil([&] { return pictures.of(0) != nullptr; });
            QCOMPARE(std::ranges::max(pictures.of(0)->picture.levels.cells()), 255);

            ui.press("Y, Y, End, N");
            ui.press("Left, N, Left, Y");
            ui.press("Backspace, Home, Right, Right");
            waitForRanks(ui);
            QCOMPARE(review.judged().size(), 4U);
            for (const Index row : Range{0, review.count()}.indices()) {
                QCOMPARE(review.counts(review.at(row)), isWhistle(review.at(row)));
            }
            ui.expectDialog([](QWidget& dialog) {
                dynamic_cast<QInputDialog&>(dialog).setTextValue("=robin");
                dynamic_cast<QInputDialog&>(dialog).accept();
            });
            ui.press("R");

            while (review.fileOf(review.current()).path == ui.session.recording().path()) {
                ui.press("Right");
            }
            ui.press("Return");
            waitUntil([&] {
                return ui.session.recording().path() == review.fileOf(review.current()).path;
            });
            ui.settle();
            COMPARE_NEAR(ui.workspace.player.positionSeconds(), review.current().event.startSeconds,
                         0.001);
            QVERIFY(ui.child("finds").hasFocus());

            ui.expectFileDialog(textOf(folder / "wren.sound"));
            ui.choose("saveTaught");
            ui.settle();
            QCOMPARE(openSound(folder / "wren.sound").takes.size(), 3U);
            QCOMPARE(openSound(folder / "wren.sound").counterExamples.size(), 3U);
        }
        QVERIFY(bytesOf(folder / "card wren/events.csv").contains(",accepted,\"'=robin\""));

        WindowDriver later;
        later.expectFileDialog(textOf(folder / "card wren"));
        later.choose("openResults");
        waitUntil([&] { return later.session.isOpen(); });
        QCOMPARE(later.workspace.review.judged().size(), 5U);
        QCOMPARE(later.workspace.review.currentRow(), 5);
    }

    void findingInTheOpenFileKeepsItsVerdictsToo()
    {
        const Scratch folder;
        saveCard(folder);
        for (const std::size_t earlier : {0U, 1U}) {
            WindowDriver ui;
            ui.open(folder / "card/20240502_050000.wav");
            boxTheWhistle(ui);
            ui.press("Ctrl+F");
            waitUntil([&] { return ui.workspace.review.count() > 0; });
            waitForRanks(ui);
            QCOMPARE(ui.workspace.review.count(), 4);
            QCOMPARE(ui.workspace.review.judged().size(), earlier);
            ui.choose("showReview");
            ui.press("N");
        }
    }

    void aLargeTableShowsOverTheSpectrogramAndOnlyWhatIsInViewIsDrawn()
    {
        const Scratch folder;
        saveCard(folder);
        std::string table = "start,end,low,high,score,source\n";
        for (const Index row : Range{0, 100'000}.indices()) {
            table += std::format("{0}.0,{0}.2,3000,5000,{1},wren\n", row + 1, row == 2 ? 1 : 0.1);
        }
        saveBytes(QByteArray::fromStdString(table), folder / "t.csv");
        WindowDriver ui;
        ui.open(folder / "card/20240503_050000.wav");
        const auto cornerIsMarked = [&] {
            const QImage image = ui.spectrogram.grab().toImage();
            return image.pixelColor(ui.spectrogram.mapFromGlobal(ui.inSpectrogram(3.2, 4800))) ==
                   Qt::white;
        };
        QVERIFY(!cornerIsMarked());
        ui.expectFileDialog(textOf(folder / "t.csv"));
        ui.choose("openTable");
        ui.settle();
        QCOMPARE(ui.workspace.review.count(), 100'000);
        QTRY_VERIFY(cornerIsMarked());

        const FindPictures& pictures = ui.child<FindGrid>("finds").pictures();
        ui.press("End");
        waitUntil([&] { return pictures.of(99'999) != nullptr; });
        QVERIFY(pictures.of(99'999)->failure.contains("has nothing at"));
        QCOMPARE(pictures.of(50'000), nullptr);
    }
};

STEMMA_TEST(ReviewTest)
#include "ReviewTest.moc"
