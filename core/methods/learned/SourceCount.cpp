#include "core/methods/learned/SourceCount.h"

#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/tree/Linkage.h"

#include <array>
#include <cmath>

namespace stemma {
namespace {

using SplitFeatures = std::array<double, 7>;

/// Of the split with this rank from the top; zeros if there is none.
SplitFeatures splitFeatures(const Tree& tree, const Matrix& affinities, int rank)
{
    if (rank < 0 || rank >= tree.leafCount() - 1) {
        return {};
    }
    const Tree::Node& node = tree.node(tree.root() - rank);
    return {node.height,
            std::log(node.height + 0.02),
            std::sqrt(tree.node(node.left).weight),
            std::sqrt(tree.node(node.right).weight),
            1 - meanAffinity(tree, affinities, node.left, node.right),
            1 - meanAffinity(tree, affinities, node.left, node.left),
            1 - meanAffinity(tree, affinities, node.right, node.right)};
}

std::vector<float> meanUnder(const Tree& tree, NodeId branch, const Matrix& traits)
{
    std::vector<float> mean(traits.columns());
    if (branch != noNode && !mean.empty()) {
        for (const NodeId leaf : tree.leaves(branch)) {
            addScaled(mean, traits.row(leaf),
                      static_cast<float>(tree.node(leaf).weight / tree.node(branch).weight));
        }
    }
    return mean;
}

} // namespace

Matrix countFeatures(const Matrix& affinities, std::span<const double> componentWeights,
                     const Matrix& traits)
{
    const Tree tree =
        agglomerate(distancesFrom(affinities), componentWeights, Linkage::WeightedWard);
    constexpr std::array neighbours{-1, 0, 1, 2};
    const double overall = meanAffinity(tree, affinities, tree.root(), tree.root());
    Matrix features(mostLikelySources - 1,
                    3 + neighbours.size() * SplitFeatures().size() + 2 * traits.columns());
    auto next = features.cells().begin();
    const auto add = [&next](double feature) { *next++ = static_cast<float>(feature); };
    for (int rank = 0; rank < features.rows(); ++rank) {
        add(1.0 / (rank + 1));
        add(overall);
        add(overall * (rank + 1));
        for (const int offset : neighbours) {
            std::ranges::for_each(splitFeatures(tree, affinities, rank + offset), add);
        }
        const Tree::Node& split = tree.node(std::max(tree.root() - rank, tree.leafCount() - 1));
        for (const NodeId side : {split.left, split.right}) {
            std::ranges::for_each(meanUnder(tree, side, traits), add);
        }
    }
    return features;
}

int likelySourceCount(const Matrix& affinities, std::span<const double> componentWeights,
                      const Matrix& traits)
{
    // Above a half, because sounds unlike those of the fit seem to be more sources than they are.
    constexpr float leastChance = 0.7F;
    const std::vector<float> further =
        weights::of(traits.rows() > 0 ? weights::Job::LayersCount : weights::Job::Count)
            .chances(countFeatures(affinities, componentWeights, traits));
    const auto firstUnlikely =
        std::ranges::find_if(further, [](float chance) { return chance < leastChance; });
    return static_cast<int>(std::min(1 + firstUnlikely - further.begin(), affinities.rows()));
}

} // namespace stemma
