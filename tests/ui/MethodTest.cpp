#include "core/methods/points/SegmentDecomposition.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"
#include "ui/style/Theme.h"

#include <QAbstractItemView>
#include <QComboBox>

using namespace stemma;
using namespace stemma::test;

namespace {

const Segments* segmentsIn(const WindowDriver& ui)
{
    const auto* found =
        dynamic_cast<const SegmentDecomposition*>(&ui.document().steps()[0].decomposition());
    return found != nullptr ? &found->segments : nullptr;
}

void openWithSegments(WindowDriver& ui)
{
    ui.openDemo();
    // In the open list, since the arrow keys otherwise walk the tree.
    auto& presets = ui.child<QComboBox>("preset");
    presets.showPopup();
    QTest::keyClick(presets.view(), Qt::Key_Down);
    QTest::keyClick(presets.view(), Qt::Key_Down);
    QTest::keyClick(presets.view(), Qt::Key_Return);
    ui.settle();
}

} // namespace

class MethodTest : public QObject {
    Q_OBJECT

private slots:
    void segmentsAreDrawnPickedAndUndoneLikeAnyComponents()
    {
        WindowDriver ui;
        openWithSegments(ui);
        QVERIFY(segmentsIn(ui) != nullptr);
        ui.click("advanced");
        ui.child("sourcesSetting").setFocus();
        WindowDriver::enter("3");
        ui.click("analyseButton");
        ui.settle();
        QCOMPARE(std::ranges::max(segmentsIn(ui)->clusters), 2);

        std::set<SourceId> owners;
        for (const Spot spot : {bird, marimba}) {
            const int drawn = ui.colourAt(spot).hue();
            ui.click(ui.inSpectrogram(spot));
            const Source& owner = *ui.document().source(*ui.focus.sources().begin());
            COMPARE_NEAR(drawn, Theme::colourOf(owner).hue(), 10);
            owners.insert(owner.id);
            ui.press("Esc");
            ui.point({});
        }
        QCOMPARE(owners.size(), 2U);

        while (ui.session.history().canUndo()) {
            ui.press("Ctrl+Z");
        }
        QVERIFY(segmentsIn(ui) == nullptr);
        QVERIFY(!ui.child("sourcesSetting").isVisible());
    }

    void aClusterIsSeenOverItsIdealMask()
    {
        const Scratch folder;
        WindowDriver ui;
        openWithSegments(ui);
        ui.workspace.references.load(saveDemoSounds(folder));
        QTRY_VERIFY_WITH_TIMEOUT(!ui.workspace.references.scores().ofSources.empty(), 60'000);
        ui.choose("overlay");
        const auto hueOf = [](OverlayShares::Part part) {
            return QColor(Theme::overlayColours.at(part)).hue();
        };
        const SourceId birdId = ui.workspace.references.sourceOf(1).id;
        ui.focus.selectSources({birdId});
        COMPARE_NEAR(ui.colourAt(bird).hue(), hueOf(OverlayShares::Both), 10);

        // All of the recording holds sound that its first component's reference lacks.
        ui.focus.selectBranch(ui.document().steps()[0].tree().root());
        const int track = ui.workspace.references.comparisonFor(ui.focus.components()).track;
        COMPARE_NEAR(ui.colourAt(track == 1 ? marimba : bird).hue(),
                     hueOf(OverlayShares::OnlyChosen), 10);
    }
};

STEMMA_TEST(MethodTest)
#include "MethodTest.moc"
