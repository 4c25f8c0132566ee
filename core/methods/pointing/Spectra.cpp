#include "core/methods/pointing/Spectra.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/nmf/Nmf.h"
#include "core/methods/pointing/Planes.h"

namespace stemma::pointing {
namespace {

/// A fit wants data with a mean of 1. The activations are on the scale of the magnitudes again.
Factors fitted(const Matrix& magnitudes, const Factors& start, int iterations, Index fixedBases)
{
    const Matrix mean =
        everywhere(sumOf(magnitudes) / static_cast<double>(magnitudes.cells().size()));
    Factors factors =
        factorise(over(magnitudes, mean), start, {iterations, Solver::Accelerated, fixedBases})
            .factors;
    factors.activations = times(std::move(factors.activations), mean);
    return factors;
}

} // namespace

Matrix Spectra::on(const FrameGrid& grid, double pitch) const
{
    std::vector<double> edges(grid.bins() + 1);
    for (Index edge = 1; edge < std::ssize(edges); ++edge) {
        // A bin reaches half of its width to either side of its frequency.
        edges[edge] =
            (static_cast<double>(edge) - 0.5) * grid.binWidthHz() / (pitch * binWidthHz) + 0.5;
    }
    return Bands(grid.bins(), bandResolution).sum(rebinned(bands().spread(rows), edges));
}

Spectra Spectra::distilled() const
{
    constexpr Index count = 8;
    const Factors factors =
        fitted(rows, randomFactors(rows.rows(), rows.columns(), count, 0, Start::Sparse), 25, 0);
    const Matrix parts = times(factors.bases, transposed(columnSums(factors.activations)));
    return {binWidthHz, bins, over(parts, everywhere(sumOf(parts)))};
}

std::pair<Matrix, Matrix> explain(const Matrix& magnitudes, const Matrix& fixed, Index free)
{
    const Range own{0, fixed.rows()};
    const auto bands = static_cast<float>(fixed.columns());
    const Matrix shapes =
        mapped(withUnitSum(fixed), [=](float share) { return bands * share + 1e-5F; });
    Factors start = randomFactors(magnitudes.rows(), fixed.columns(), own.size() + free, 0);
    const Matrix mean = scaled(withUnitSum(columnSums(magnitudes, 1e-20F)), bands);
    start.bases = stacked(shapes, times(start.bases.rowsIn({own.end, own.end + free}), mean));
    const Factors factors = fitted(magnitudes, start, free > 0 ? 12 : 6, own.size());
    return {product(factors.activations.columnsIn(own), shapes),
            product(factors.activations, factors.bases)};
}

} // namespace stemma::pointing
