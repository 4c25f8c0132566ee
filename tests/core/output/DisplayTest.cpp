#include "core/methods/tree/Linkage.h"
#include "core/output/display/Colouring.h"
#include "core/output/display/LeafOrder.h"
#include "core/output/display/RegionSummary.h"
#include "core/output/display/TreeLayout.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <numbers>
#include <numeric>

using namespace stemma;
using namespace stemma::test;

namespace {

Levels pictureOf(const AudioBlock& samples, const Viewport& viewport)
{
    const RecordingPtr recording = recordingOf(samples);
    return LevelCache(recording, recording->peak()).picture(viewport, std::chrono::minutes(1));
}

Index peakOf(std::span<const Level> levels)
{
    return std::ranges::max_element(levels) - levels.begin();
}

/// Every order that flipping the branches under a node gives.
std::vector<std::vector<NodeId>> allOrders(const Tree& tree, NodeId id)
{
    if (tree.node(id).isLeaf()) {
        return {{id}};
    }
    std::vector<std::vector<NodeId>> orders;
    for (const auto& left : allOrders(tree, tree.node(id).left)) {
        for (const auto& right : allOrders(tree, tree.node(id).right)) {
            std::ranges::copy(right, std::back_inserter(orders.emplace_back(left)));
            std::ranges::copy(left, std::back_inserter(orders.emplace_back(right)));
        }
    }
    return orders;
}

} // namespace

class DisplayTest : public QObject {
    Q_OBJECT

private slots:
    void aSineIsDrawnAtItsFrequencyAndLevel()
    {
        AudioBlock sine(1, 32'000);
        for (Index sample = 0; sample < sine.columns(); ++sample) {
            sine(0, sample) = static_cast<float>(
                0.01 * std::sin(2 * std::numbers::pi * static_cast<double>(sample) / 16));
        }
        for (const bool logarithmic : {false, true}) {
            const Viewport viewport{0, 32'000, {8000, logarithmic}, 0, 1, 50, 200};
            const Levels levels = pictureOf(sine, viewport);
            const Index row = peakOf(levels.cells.row(25));
            // About one row, which is 40 Hz on the linear axis.
            COMPARE_NEAR(viewport.hzAt(static_cast<double>(row) + 0.5), 1000.0, 45.0);
            QCOMPARE_GE(levels.cells(25, row), topLevel - 2 * levelsPerDb);
        }
    }

    void aClickStaysVisibleWhenZoomedOut()
    {
        AudioBlock click(1, 4'000'000);
        click(0, 2'512'345) = 1;
        const Levels levels = pictureOf(click, {0, 4e6, {8000, false}, 0, 1, 100, 20});
        QVERIFY(levels.complete);
        QCOMPARE_GT(levels.cells(62, 10), topLevel - 60 * levelsPerDb);
        QCOMPARE(levels.cells(30, 10), 0);
    }

    void everyColourMapGrowsLighter()
    {
        const auto lightness = [](Pixel pixel) {
            return 0.21 * (pixel >> 16U & 255U) + 0.72 * (pixel >> 8U & 255U) +
                   0.07 * (pixel & 255U);
        };
        for (const ColourMap map : {ColourMap::Ember, ColourMap::Ocean, ColourMap::Grey}) {
            const Ramp ramp = rampOf(map);
            for (std::size_t step = 8; step < ramp.size(); ++step) {
                QCOMPARE_GT(lightness(ramp.at(step)), lightness(ramp.at(step - 8)));
            }
        }
    }

    void theLeafOrderIsTheBestOfAll()
    {
        constexpr int leaves = 10;
        Table<double> features(leaves, 4);
        std::ranges::copy(noise(leaves, 4).cells(), features.cells().begin());
        const Distances distances = cosineDistances(features);
        const Tree tree = agglomerate(distances, std::vector(leaves, 1.0), Linkage::Average);
        const auto cost = [&](const std::vector<NodeId>& order) {
            return std::inner_product(order.begin() + 1, order.end(), order.begin(), 0.0,
                                      std::plus(),
                                      [&](NodeId a, NodeId b) { return distances(a, b); });
        };
        const auto orders = allOrders(tree, tree.root());
        const std::vector<NodeId> found = optimalLeafOrder(tree, distances);
        QCOMPARE(std::ranges::count(orders, found), 1);
        COMPARE_NEAR(cost(found), cost(std::ranges::min(orders, {}, cost)), 1e-6);
    }

    void aFoldedBranchTakesOneColumn()
    {
        const Tree& tree = demoAnalysis()->tree;
        const NodeId branch = tree.node(tree.root()).left;
        const TreeLayout layout(tree, tree.leaves(tree.root()), {branch});
        QCOMPARE(std::ssize(layout.columns()),
                 tree.leafCount() - std::ssize(tree.leaves(branch)) + 1);
        QCOMPARE(layout.place(tree.leaves(branch).back()).shownAs, branch);
    }

    void theRegionSummarySharesOutTheRecordingsEnergy()
    {
        const Document document(demoAnalysis());
        const RegionSummary summary = RegionSummary::of(*document.steps()[0].region());
        const double energy = energyOf(samplesOf(*document.recording()));
        COMPARE_NEAR(std::reduce(summary.energy.begin(), summary.energy.end()), energy,
                     energy / 1000);
    }
};

STEMMA_TEST(DisplayTest)
#include "DisplayTest.moc"
