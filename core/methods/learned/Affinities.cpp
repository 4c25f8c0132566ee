#include "core/methods/learned/Affinities.h"

#include "core/base/Parallel.h"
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
    const bool isLayered = outlines.layers.rows() > 0;
    Features features = directFeatures(outlines);
    const Matrix first = affinitiesFrom(features, weights::of(isLayered ? LayersDirect : Direct),
                                        progress.step(0, 2));
    features.append(contextFeatures(outlines, first));
    return affinitiesFrom(features, weights::of(isLayered ? LayersContext : Context),
                          progress.step(1, 2));
}

std::vector<double> linkageWeightsOf(const Components& components, const FrameGrid& grid,
                                     const Signatures& signatures, const Matrix& affinities)
{
    constexpr double evening = 0.9;
    std::vector<double> saliences = saliencesOf(components, grid);
    if (signatures.layers.empty()) {
        return saliences;
    }
    const auto scaleToUnitSum = [](std::vector<double>& values) {
        const double total = std::accumulate(values.begin(), values.end(), 0.0);
        std::ranges::for_each(values, [=](double& value) { value /= total; });
    };
    // By the root of its energy over time, and not by its sum.
    Table<double> sums(2, components.count());
    for (Index frame = 0; frame < components.frames(); ++frame) {
        for (Index component = 0; const double activation : components.activations().row(frame)) {
            sums(0, component) += activation;
            sums(1, component++) += activation * activation;
        }
    }
    for (Index component = 0; component < sums.columns(); ++component) {
        saliences[component] *=
            (std::sqrt(sums(1, component)) + 1e-30) / (sums(0, component) + 1e-30);
    }
    scaleToUnitSum(saliences);
    std::vector<double> weights = saliences;
    for (Index component = 0; component < affinities.rows(); ++component) {
        const double ofItsSource = std::inner_product(saliences.begin(), saliences.end(),
                                                      affinities.row(component).begin(), 1e-3);
        weights[component] /= std::pow(ofItsSource, evening);
    }
    scaleToUnitSum(weights);
    return weights;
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
