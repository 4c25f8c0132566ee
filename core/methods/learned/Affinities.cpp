#include "core/methods/learned/Affinities.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Weights.h"

#include <cmath>

namespace stemma {

Matrix affinitiesFrom(const Features& features, const Network& network, const Progress& progress)
{
    constexpr Index pairsPerTask = 256;
    const Index count = features.traits.front().rows();
    std::vector<ComponentPair> pairs;
    for (int first = 0; first < count; ++first) {
        for (int second = 0; second < first; ++second) {
            pairs.push_back({first, second});
        }
    }

    Matrix affinities(count, count, 1);
    const Range all{0, std::ssize(pairs)};
    const auto judgeChunk = [&](Index number) {
        const Range chunk = all.chunk(number, pairsPerTask);
        const auto some = std::span(pairs).subspan(chunk.begin, chunk.size());
        const std::vector<float> chances = network.chances(features.ofPairs(some));
        for (Index pair = 0; pair < chunk.size(); ++pair) {
            affinities(some[pair].first, some[pair].second) = chances[pair];
            affinities(some[pair].second, some[pair].first) = chances[pair];
        }
    };
    parallelFor(all.chunkCount(pairsPerTask), judgeChunk, progress);
    return affinities;
}

Matrix learnedAffinities(const Outlines& outlines, const Progress& progress)
{
    using enum weights::Job;
    const bool isLayered = !outlines.signatures.empty();
    Features features = directFeatures(outlines);
    const Matrix first = affinitiesFrom(features, weights::of(isLayered ? LayersDirect : Direct),
                                        progress.step(0, 2));
    features.append(contextFeatures(outlines, first));
    return affinitiesFrom(features, weights::of(isLayered ? LayersContext : Context),
                          progress.step(1, 2));
}

Matrix learnedAffinities(const Components& components, const FrameGrid& grid,
                         const Signatures& signatures, const Progress& progress)
{
    // In any few excerpts of a long recording, some sounds coincide by chance.
    const Index draws = outlineDraws(components, grid);
    Matrix mean(components.count(), components.count());
    for (Index draw = 0; draw < draws; ++draw) {
        const Matrix drawn = learnedAffinities(outlinesOf(components, grid, draw, signatures),
                                               progress.step(draw, draws));
        addScaled(mean.cells(), drawn.cells(), 1 / static_cast<float>(draws));
    }
    return mean;
}

Matrix withLoners(const Matrix& affinities, Index count)
{
    Matrix all = identity(count);
    for (Index row = 0; row < affinities.rows(); ++row) {
        std::ranges::copy(affinities.row(row), all.row(row).begin());
    }
    return all;
}

Distances distancesFrom(const Matrix& affinities)
{
    Distances distances(affinities.rows(), affinities.columns());
    std::ranges::transform(affinities.cells(), distances.cells().begin(),
                           [](float affinity) { return std::max(1.0 - affinity, 0.0); });
    return distances;
}

double meanAffinity(const Tree& tree, const Matrix& affinities, NodeId first, NodeId second)
{
    double sum = 0;
    for (const NodeId a : tree.leaves(first)) {
        for (const NodeId b : tree.leaves(second)) {
            sum += tree.node(a).weight * tree.node(b).weight * affinities(a, b);
        }
    }
    return sum / (tree.node(first).weight * tree.node(second).weight);
}

} // namespace stemma
