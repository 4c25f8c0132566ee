#include "core/methods/layers/Leaves.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"

#include <functional>

namespace stemma {

Tree Leaves::tree() const
{
    return agglomerate(distancesFrom(kinship.affinities), kinship.saliences, Linkage::WeightedWard);
}

Components Leaves::components(Index frames) const
{
    Factors factors{Matrix(frames, count()), Matrix(count(), scenes.front().components.bins())};
    std::vector<float> sums(count());
    std::vector<float> balances(count());
    for (const Scene& scene : scenes) {
        const Components& own = scene.components;
        const Matrix totals = columnSums(own.activations(), 1e-15F);
        for (Index component = 0; const int leaf : scene.leaves) {
            addScaled(factors.bases.row(leaf), own.spectra().row(component), totals(0, component));
            balances[leaf] += totals(0, component) * own.balances()[component];
            sums[leaf] += totals(0, component++);
        }
        for (Index frame = 0; frame < own.frames(); ++frame) {
            for (Index component = 0; const int leaf : scene.leaves) {
                factors.activations(scene.frames.begin + frame, leaf) +=
                    own.activations()(frame, component++);
            }
        }
    }
    factors.bases = withUnitSum(std::move(factors.bases));
    std::ranges::transform(balances, sums, balances.begin(), std::divides());
    return Components(std::move(factors), std::move(balances));
}

void Leaves::pool(std::span<const std::vector<int>> members)
{
    Matrix weights(std::ssize(members), count());
    std::vector<Kind> pooledLayers;
    for (Index leaf = 0; const std::vector<int>& some : members) {
        for (const int member : some) {
            weights(leaf, member) = static_cast<float>(kinship.saliences[member]);
        }
        pooledLayers.push_back(layers[some.front()]);
        ++leaf;
    }
    const Matrix shares = withUnitSum(weights);
    kinship.affinities = dotProducts(product(shares, kinship.affinities), shares);
    raiseTo(kinship.affinities.cells(), identity(shares.rows()).cells());
    kinship.saliences.assign_range(rowSums(weights).cells());
    layers = std::move(pooledLayers);
}

} // namespace stemma
