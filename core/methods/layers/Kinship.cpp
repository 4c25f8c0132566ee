#include "core/methods/layers/Kinship.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/learned/Weights.h"

#include <ranges>

namespace stemma {
namespace {

/// One row: each component's share of the energy of the whole model.
Matrix energySharesOf(const Components& components)
{
    const Matrix courses = transposed(components.activations());
    const Matrix overlaps =
        combined(dotProducts(courses, courses),
                 dotProducts(components.spectra(), components.spectra()), std::multiplies());
    return withUnitSum(columnSums(overlaps, 1e-30F));
}

} // namespace

Matrix salienceFeatures(const Components& components, const FrameGrid& grid,
                        const Signatures& signatures, const Matrix& affinities)
{
    const auto logs = [](Matrix shares) { return logarithms(std::move(shares), 1e-7F); };
    const Matrix energies = energySharesOf(components);
    const Matrix tilted = rowOf(std::vector<float>(std::from_range, saliencesOf(components, grid)));
    const Matrix firm = firmed(affinities);
    const Matrix own = sideBySide({signatures.traits(), logFill(components.spectra()),
                                   logFill(transposed(components.activations()))});
    const Matrix inLayers = withWeightedColumns(transposed(signatures.layers), energies.cells());
    return sideBySide(
        {own, product(companionsOf(affinities, energies.cells()), own), logs(transposed(energies)),
         logs(dotProducts(affinities, energies)), logs(dotProducts(firm, energies)),
         logs(transposed(tilted)), logs(dotProducts(affinities, tilted)),
         logs(dotProducts(firm, tilted)), logs(rowMeans(firm)),
         dotProducts(affinities, withUnitSum(inLayers)),
         logs(product(Matrix(components.count(), 1, 1), transposed(rowSums(inLayers)))),
         logs(Matrix(components.count(), 1, 1 / static_cast<float>(components.count()))),
         logs(Matrix(components.count(), 1,
                     static_cast<float>(std::min(
                         static_cast<double>(components.frames()) * grid.hopSeconds(), 60.0))))});
}

Kinship kinshipOf(const Components& components, const FrameGrid& grid, const Signatures& signatures,
                  const Progress& progress)
{
    const Components sounding = withoutSilence(components);
    Kinship kinship{learnedAffinities(sounding, grid, signatures, progress), {}};
    for (const float share :
         weights::of(weights::Job::LayersSalience)
             .chances(salienceFeatures(sounding, grid, signatures, kinship.affinities))) {
        kinship.saliences.push_back(share + 1e-6);
    }
    kinship.likelySources =
        likelySourceCount(kinship.affinities, kinship.saliences, signatures.traits());
    return kinship;
}

} // namespace stemma
