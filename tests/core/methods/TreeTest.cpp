#include "core/methods/tree/Linkage.h"
#include "core/methods/tree/Mfcc.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"

#include <map>
#include <set>

using namespace stemma;
using namespace stemma::test;

namespace {

using Partition = std::set<std::set<int>>;

Partition partitionOf(const Tree& tree, int clusters)
{
    Partition partition;
    for (const NodeId node : tree.cutInto(clusters)) {
        partition.emplace(tree.leaves(node).begin(), tree.leaves(node).end());
    }
    return partition;
}

Partition partitionOf(std::span<const double> labels)
{
    std::map<double, std::set<int>> clusters;
    for (int leaf = 0; leaf < std::ssize(labels); ++leaf) {
        clusters[labels[leaf]].insert(leaf);
    }
    Partition partition;
    for (const auto& cluster : clusters) {
        partition.insert(cluster.second);
    }
    return partition;
}

} // namespace

class TreeTest : public QObject {
    Q_OBJECT

    const Fixture m_fixture{"linkage"};
    const Table<double> m_points = m_fixture.table("points");
    const Table<double> m_weights = m_fixture.table("weights");
    const Tree m_average =
        agglomerate(cosineDistances(m_points), m_weights.cells(), Linkage::Average);

private slots:
    void averageLinkageMatchesSciPy()
    {
        const Table<double> expected = m_fixture.table("average");
        for (int merge = 0; merge < expected.rows(); ++merge) {
            const Tree::Node& node = m_average.node(m_average.leafCount() + merge);
            QCOMPARE(std::min(node.left, node.right), expected(merge, 0));
            QCOMPARE(std::max(node.left, node.right), expected(merge, 1));
            // Both sides work in double precision, and differ only by rounding.
            COMPARE_NEAR(node.height, expected(merge, 2), 1e-12);
            QCOMPARE(node.positions.size(), expected(merge, 3));
        }
    }

    void cutsMatchSciPy()
    {
        const Table<double> byCount = m_fixture.table("byCount");
        for (int row = 0; row < byCount.rows(); ++row) {
            QCOMPARE(partitionOf(m_average, row + 1), partitionOf(byCount.row(row)));
            QCOMPARE(m_average.clustersAt(m_average.fractionFor(row + 1)), row + 1);
        }
        const Table<double> fractions = m_fixture.table("fractions");
        const Table<double> byFraction = m_fixture.table("byFraction");
        for (int row = 0; row < byFraction.rows(); ++row) {
            QCOMPARE(partitionOf(m_average, m_average.clustersAt(fractions(0, row))),
                     partitionOf(byFraction.row(row)));
        }
    }

    void weightedWardMatchesSciPyOnRepeatedPoints()
    {
        Distances squares(m_points.rows(), m_points.rows());
        for (Index a = 0; a < squares.rows(); ++a) {
            for (Index b = 0; b < squares.rows(); ++b) {
                for (Index axis = 0; axis < m_points.columns(); ++axis) {
                    squares(a, b) += std::pow(m_points(a, axis) - m_points(b, axis), 2);
                }
            }
        }
        const Tree tree = agglomerate(squares, m_weights.cells(), Linkage::WeightedWard);
        const Table<double> heights = m_fixture.table("wardHeights");
        const Table<double> byCount = m_fixture.table("wardByCount");
        for (int merge = 0; merge < heights.columns(); ++merge) {
            COMPARE_NEAR(tree.node(tree.leafCount() + merge).height, heights(0, merge), 1e-10);
            QCOMPARE(partitionOf(tree, merge + 1), partitionOf(byCount.row(merge)));
        }
    }

    void completeLinkageMatchesSciPy()
    {
        const Tree tree =
            agglomerate(cosineDistances(m_points), m_weights.cells(), Linkage::Complete);
        const Table<double> heights = m_fixture.table("completeHeights");
        QCOMPARE(heights.columns(), tree.leafCount() - 1);
        for (int merge = 0; merge < heights.columns(); ++merge) {
            COMPARE_NEAR(tree.node(tree.leafCount() + merge).height, heights(0, merge), 1e-12);
        }
    }

    void countsOutsideTheTreeAreHeldToIt()
    {
        QCOMPARE(m_average.cutInto(0), Cut{m_average.root()});
        QCOMPARE(std::ssize(m_average.cutInto(1000)), m_average.leafCount());
        const Tree leaf = agglomerate(Distances(1, 1), std::array{1.0}, Linkage::Average);
        QCOMPARE(leaf.cutInto(2), Cut{0});
        QCOMPARE(leaf.clustersAt(0), 1);
    }

    void mfccsMatchSciPy()
    {
        const Fixture fixture("mfcc");
        const Table<double> expected = fixture.table("coefficients");
        for (const int first : {0, 1}) {
            const Table<double> actual = mfccs(
                fixture.matrix("spectra"), fixture.number("binWidthHz"),
                {static_cast<int>(fixture.number("bands")), fixture.number("floorDb"), first});
            for (Index row = 0; row < expected.rows(); ++row) {
                for (int column = 0; column < mfccCount; ++column) {
                    // The spectra are floats here and doubles in SciPy.
                    COMPARE_NEAR(actual(row, column), expected(row, first + column), 1e-4);
                }
            }
        }
    }
};

STEMMA_TEST(TreeTest)
#include "TreeTest.moc"
