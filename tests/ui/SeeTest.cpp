#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"
#include "ui/style/Theme.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QDockWidget>
#include <QLabel>
#include <QSettings>
#include <QTextBrowser>

using namespace stemma;
using namespace stemma::test;

class SeeTest : public QObject {
    Q_OBJECT

private slots:
    void aClickSelectsTheOwnerWhoseColourThePointHas()
    {
        WindowDriver ui;
        ui.openDemo();
        std::set<SourceId> owners;
        for (const Spot spot : {bird, marimba}) {
            const QColor drawn = ui.colourAt(spot);
            ui.click(ui.inSpectrogram(spot));
            QCOMPARE(ui.focus.sources().size(), 1U);
            const Source& owner = *ui.document().source(*ui.focus.sources().begin());
            COMPARE_NEAR(drawn.hue(), Theme::colourOf(owner).hue(), 10);
            QCOMPARE(ui.focus.components(), owner.components);
            owners.insert(owner.id);
        }
        QCOMPARE(owners.size(), 2U);
    }

    void pointingAtABranchOrShowingOneSourceDimsTheOthers()
    {
        WindowDriver ui;
        ui.openDemo();
        const QColor birdBefore = ui.colourAt(bird);
        const int marimbaBefore = ui.colourAt(marimba).lightness();
        ui.click(ui.inSpectrogram(bird));
        ui.press("Home");
        ui.point(ui.onBranch(ui.focus.branch()));
        COMPARE_NEAR(ui.colourAt(bird).lightness(), birdBefore.lightness(), 5);
        QCOMPARE_LT(ui.colourAt(marimba).lightness(), marimbaBefore - 40);

        ui.point(ui.inSpectrogram(4, 100));
        QCOMPARE(ui.colourAt(marimba).lightness(), marimbaBefore);
        ui.press("Ctrl+3");
        QCOMPARE_LT(ui.colourAt(marimba).lightness(), marimbaBefore / 2);
        ui.press("Ctrl+1");
        QCOMPARE_NE(ui.colourAt(bird).hue(), birdBefore.hue());
    }

    void theReadoutSaysWhatThePointerIsOn()
    {
        WindowDriver ui;
        ui.openDemo();
        ui.point(ui.inSpectrogram(2.5, 4000));
        const QString text = ui.child<QLabel>("readout").text();
        QVERIFY2(text.contains(QRegularExpression(R"(^0:02\.[45].* kHz .* dB .* Sound 0:00.*$)")),
                 qPrintable(text));
    }

    void theWheelZoomsRoundThePointerAndTheOverviewMovesTheView()
    {
        WindowDriver ui;
        ui.openDemo();
        const View& view = ui.workspace.view;
        const QPoint anchor = ui.inSpectrogram(2, 1000);
        ui.wheel(anchor, 10);
        ui.settle();
        QCOMPARE_LT(view.time().size(), 1.0);
        COMPARE_NEAR(ui.inSpectrogram(2, 1000).x(), anchor.x(), 5);
        // One cell for each pixel of the zoomed view, so nothing is stretched.
        const Viewport& shown = ui.spectrogram.picture().levels().viewport;
        QCOMPARE(shown.columns, ui.spectrogram.area().width());
        QCOMPARE(shown.firstSample, view.time().low * ui.session.recording().rateHz());

        ui.click("overview");
        COMPARE_NEAR((view.time().low + view.time().high) / 2, 4.0, 0.05);
        ui.press("Ctrl+0");
        QVERIFY(view.time() == view.wholeTime());
    }

    void theFrequencyAxisAndTheRangeChange()
    {
        WindowDriver ui;
        ui.openDemo();
        const int before = ui.colourAt(bird).lightness();
        ui.click("rangeDb");
        WindowDriver::enter("20");
        QCOMPARE_LT(ui.colourAt(bird).lightness(), before);
        ui.press("Ctrl+L");
        ui.settle();
        COMPARE_NEAR(ui.spectrogram.mapFromGlobal(ui.inSpectrogram(1, 11025)).y(),
                     ui.spectrogram.area().center().y(), 1);
        QVERIFY(!WindowDriver().workspace.view.look().logarithmic);
    }

    void theKeysWalkAndFoldTheTree()
    {
        WindowDriver ui;
        ui.openDemo();
        const Tree& tree = ui.focus.step()->tree();
        ui.press("Down, Down");
        const NodeId branch = tree.node(tree.root()).left;
        QCOMPARE(ui.focus.branch(), branch);
        ui.press("F");
        QCOMPARE(ui.tree.treeLayout().place(branch).columns.size(), 1);
        ui.press("Shift+F, Up");
        QCOMPARE(std::ssize(ui.tree.treeLayout().columns()), tree.leafCount());
        QCOMPARE(ui.focus.branch(), tree.root());

        const double column = ui.tree.xPixel(1) - ui.tree.xPixel(0);
        ui.wheel(ui.onBranch(0), 4);
        QCOMPARE_GT(ui.tree.xPixel(1) - ui.tree.xPixel(0), 2 * column);
    }

    void theThemeAndTheDocksAreRemembered()
    {
        WindowDriver first({1280, 720});
        first.openDemo();
        QCOMPARE(first.window.size(), QSize(1280, 720));
        first.choose("dark");
        QCOMPARE_LT(first.tree.grab().toImage().pixelColor(1, 1).lightness(), 60);
        first.choose("light");
        QCOMPARE_GT(first.tree.grab().toImage().pixelColor(1, 1).lightness(), 200);
        first.child<QDockWidget>("analysisDock").toggleViewAction()->trigger();
        QVERIFY(first.window.close());

        WindowDriver second;
        second.openDemo();
        QVERIFY(!second.child("analysisDock").isVisible());
        QVERIFY(second.child("sourcesDock").isVisible());
    }

    void plotsSaveAsPngAndPdf()
    {
        const Scratch folder;
        WindowDriver ui;
        ui.openDemo();
        ui.expectFileDialog(textOf(folder / "tree.png"));
        ui.choose("treePicture");
        QCOMPARE(QImage(textOf(folder / "tree.png")).size(), 2 * ui.tree.size());
        ui.expectFileDialog(textOf(folder / "sound.pdf"));
        ui.choose("spectrogramPicture");
        QVERIFY(bytesOf(folder / "sound.pdf").startsWith("%PDF"));
    }

    void buttonsHaveNamesAndHelpListsTheKeys()
    {
        WindowDriver ui;
        ui.openDemo();
        for (QAbstractButton* button : ui.window.findChildren<QAbstractButton*>()) {
            QVERIFY2(!button->isVisible() || !QAccessible::queryAccessibleInterface(button)
                                                  ->text(QAccessible::Name)
                                                  .isEmpty(),
                     qPrintable(button->objectName()));
        }
        ui.press("F1");
        QVERIFY(ui.window.findChild<QTextBrowser*>()->toPlainText().contains("Ctrl+Shift+E"));
    }

    void cleanup() { QSettings().clear(); }
};

STEMMA_TEST(SeeTest)
#include "SeeTest.moc"
