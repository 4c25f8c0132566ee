#include "core/methods/points/NeighbourGraph.h"
#include "core/methods/spectral/KMeans.h"
#include "core/methods/spectral/NormalisedCut.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"

#include <cmath>
#include <numbers>
#include <numeric>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr EigenOptions exactly{.tolerance = 1e-9, .mostRestarts = 1000};

SparseRows sparse(const Matrix& dense)
{
    SparseRows rows;
    for (Index row = 0; row < dense.rows(); ++row) {
        rows.startRow();
        for (Index column = 0; column < dense.columns(); ++column) {
            if (dense(row, column) != 0) {
                rows.add(column, dense(row, column));
            }
        }
    }
    return rows;
}

Graph graphOf(const Fixture& fixture)
{
    return {sparse(fixture.matrix("links")), sparse(fixture.matrix("memberships")),
            fixture.matrix("affinities")};
}

Graph locallyScaledPoints(const Matrix& points)
{
    Matrix distances(points.rows(), points.rows());
    for (Index a = 0; a < points.rows(); ++a) {
        for (Index b = 0; b < points.rows(); ++b) {
            const auto squared = [](float x, float y) { return (x - y) * (x - y); };
            distances(a, b) =
                std::sqrt(std::inner_product(points.row(a).begin(), points.row(a).end(),
                                             points.row(b).begin(), 0.0F, std::plus(), squared));
        }
    }
    return locallyScaled(sparse(distances), 1e-6F);
}

/// Numbered in order of appearance, so that equal partitions are equal lists.
template <typename Labels>
std::vector<Index> partitionOf(const Labels& labels)
{
    std::vector<Index> firsts;
    for (const auto label : labels) {
        firsts.push_back(std::ranges::find(labels, label) - labels.begin());
    }
    return firsts;
}

std::vector<Index> runsOf(Index length, Index count)
{
    std::vector<Index> firsts(length * count);
    for (Index node = 0; node < length * count; ++node) {
        firsts[node] = node / length * length;
    }
    return firsts;
}

std::vector<int> plainKMeans(const Matrix& points, int count)
{
    return weightedKMeans(points, std::vector(points.rows(), 1.0F), count, 0);
}

/// That many separate chains of nodes.
Graph chains(Index length, Index count)
{
    Graph graph;
    for (Index node = 0; node < length * count; ++node) {
        graph.links.startRow();
        if ((node + 1) % length != 0) {
            graph.links.add(node + 1, 1);
        }
    }
    return graph;
}

} // namespace

class SpectralTest : public QObject {
    Q_OBJECT

    const Fixture m_fixture{"spectral"};

private slots:
    void eigenvectorsAgreeWithSciPy()
    {
        const Matrix expected = m_fixture.matrix("coordinates");
        const Embedding found = embed(graphOf(m_fixture), expected.columns(), exactly);
        for (Index column = 0; column < expected.columns(); ++column) {
            // The graph is held in single precision.
            COMPARE_NEAR(found.eigenvalues[column], m_fixture.table("eigenvalues")(0, column),
                         1e-6);
            const float sign =
                std::copysign(1.0F, found.coordinates(0, column) * expected(0, column));
            for (Index node = 0; node < expected.rows(); ++node) {
                COMPARE_NEAR(sign * found.coordinates(node, column), expected(node, column), 1e-4);
            }
        }
    }

    void clustersAgreeWithScikitLearn()
    {
        const Clusters clusters = normalisedCut(graphOf(m_fixture), {3});
        QCOMPARE(partitionOf(clusters.labels), partitionOf(m_fixture.table("labels").cells()));
        for (Index node = 0; node < clusters.shares.rows(); ++node) {
            const auto shares = clusters.shares.row(node);
            COMPARE_NEAR(std::reduce(shares.begin(), shares.end()), 1, 1e-3);
        }
    }

    void localScalingAgreesWithSciPyAndFindsTheCount()
    {
        const Graph graph = locallyScaledPoints(m_fixture.matrix("points"));
        const std::vector<double> degrees = graph.degrees();
        QCOMPARE_LT(relativeError(std::vector<float>(degrees.begin(), degrees.end()),
                                  m_fixture.matrix("pointDegrees").cells()),
                    1e-5);
        QCOMPARE(partitionOf(normalisedCut(graph, {}).labels),
                 partitionOf(m_fixture.table("pointLabels").cells()));
    }

    void ringsComeApart()
    {
        constexpr Index each = 120;
        Matrix points(3 * each, 2);
        for (Index node = 0; node < points.rows(); ++node) {
            const Index ring = node / each;
            const auto place = static_cast<float>(node);
            const float radius = static_cast<float>(1 + 2 * ring) + 0.05F * std::sin(7 * place);
            points(node, 0) = radius * std::cos(2 * std::numbers::pi_v<float> * place / each);
            points(node, 1) = radius * std::sin(2 * std::numbers::pi_v<float> * place / each);
        }
        QCOMPARE_NE(partitionOf(plainKMeans(points, 3)), runsOf(each, 3));
        const Clusters clusters = normalisedCut(locallyScaledPoints(points), {.clusters = {}});
        QCOMPARE(partitionOf(clusters.labels), runsOf(each, 3));
    }

    /// As in Bach and Jordan's drawings, a point has its stroke's direction as well as its place.
    void crossingLinesComeApart()
    {
        constexpr Index each = 80;
        Matrix points(2 * each, 3);
        for (Index node = 0; node < points.rows(); ++node) {
            const float slope = node < each ? 0.3F : -0.3F;
            const float x = static_cast<float>(node % each) / 10 - 4;
            std::ranges::copy(std::array{x, slope * x, 2 * slope}, points.row(node).begin());
        }
        QCOMPARE_NE(partitionOf(plainKMeans(points, 2)), runsOf(each, 2));
        const Clusters clusters = normalisedCut(locallyScaledPoints(points), {.clusters = 2});
        QCOMPARE(partitionOf(clusters.labels), runsOf(each, 2));
    }

    void aDisconnectedGraphGivesItsPieces()
    {
        QCOMPARE(partitionOf(normalisedCut(chains(6, 5), {5}).labels), runsOf(6, 5));
        QCOMPARE(normalisedCut(chains(6, 5), {}).count, 5);

        // With fewer clusters than pieces, no piece is torn.
        const std::vector<int> labels = normalisedCut(chains(6, 5), {2}).labels;
        for (std::size_t node = 0; node < labels.size(); ++node) {
            QCOMPARE(labels[node], labels[node / 6 * 6]);
        }
    }

    void tinyGraphsGiveFiniteShares()
    {
        for (const Graph& graph : {Graph(), chains(1, 1), chains(2, 1), chains(1, 3)}) {
            for (const std::optional<int> count : {std::optional<int>(), {1}, {4}}) {
                const Clusters clusters = normalisedCut(graph, {count});
                QCOMPARE(std::ssize(clusters.labels), graph.nodes());
                QCOMPARE(clusters.shares.columns(), count.value_or(clusters.count));
                QVERIFY(std::ranges::all_of(clusters.shares.cells(),
                                            [](float share) { return std::isfinite(share); }));
            }
        }
    }

    void aSolverThatDoesNotConvergeSaysSo()
    {
        QString message;
        try {
            embed(chains(2000, 1), 3, {.tolerance = 1e-12, .mostRestarts = 2});
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        QVERIFY2(message.contains("did not converge"), qPrintable(message));
    }
};

STEMMA_TEST(SpectralTest)
#include "SpectralTest.moc"
