#include "core/methods/points/NeighbourGraph.h"

#include <cmath>

namespace stemma {

Graph neighbourGraphOf(const Points& points)
{
    constexpr Index reach = 3;
    constexpr float leastNepers = 0.05F;
    SparseRows distances;
    for (Index node = 0; node < points.count(); ++node) {
        const auto [frame, band] = points[node];
        distances.startRow();
        for (Index then = frame - reach; then <= frame + reach; ++then) {
            for (Index there = band - reach; there <= band + reach; ++there) {
                const int other = points.nodeAt(then, there);
                if (other != Points::inaudible && other != node) {
                    distances.add(other, std::abs(points.levels()(then, there) -
                                                  points.levels()(frame, band)));
                }
            }
        }
    }
    Graph graph = locallyScaled(distances, leastNepers);

    // Leaving out the inaudible points makes islands, and each would be a perfect cluster. So every
    // node has one more link's worth, spread over all the others.
    graph.affinities = Matrix(1, 1, 1 / static_cast<float>(points.count()));
    for (Index node = 0; node < points.count(); ++node) {
        graph.memberships.startRow();
        graph.memberships.add(0, 1);
    }
    return graph;
}

Graph locallyScaled(const SparseRows& distances, float leastScale)
{
    constexpr Index rank = 7;
    std::vector<float> scales;
    for (Index node = 0; node < distances.rows(); ++node) {
        // The node itself comes first.
        std::vector<float> sorted{0};
        std::ranges::transform(distances.row(node), std::back_inserter(sorted),
                               &SparseRows::Entry::value);
        const auto seventh = sorted.begin() + std::min(rank, std::ssize(sorted) - 1);
        std::ranges::nth_element(sorted, seventh);
        scales.push_back(std::max(*seventh, leastScale));
    }
    Graph graph;
    for (Index node = 0; node < distances.rows(); ++node) {
        graph.links.startRow();
        for (const auto [other, distance] : distances.row(node)) {
            if (other > node) {
                graph.links.add(other,
                                std::exp(-distance * distance / (scales[node] * scales[other])));
            }
        }
    }
    return graph;
}

} // namespace stemma
