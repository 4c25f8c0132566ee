#include "core/methods/points/Timbre.h"

#include "core/dsp/MelScale.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <numeric>

namespace stemma {

Timbre Timbre::ofZones(const FrameGrid& grid, Index frames)
{
    constexpr Index zones = 16;
    Factors factors{Matrix(frames, zones, 1), Matrix(zones, grid.bins(), 1e-9F)};
    for (Index bin = 0; bin < grid.bins(); ++bin) {
        const double height = melFromHz(static_cast<double>(bin) * grid.binWidthHz()) /
                              melFromHz(grid.bins() * grid.binWidthHz());
        factors.bases(static_cast<Index>(height * zones), bin) = 1;
    }
    Matrix affinities(zones, zones, 0.5F);
    for (Index zone = 0; zone < zones; ++zone) {
        affinities(zone, zone) = 0.7F;
    }
    return {Components(std::move(factors)), affinities};
}

SparseRows Timbre::sharesOf(const Points& points) const
{
    // Of the strongest part. Smaller ones would double the eigensolver's work and change little.
    constexpr float leastTimbreRatio = 0.06F;
    const Matrix spectra = transposed(points.bands().sum(components.spectra()));
    std::vector<float> parts(components.count());
    SparseRows shares;
    for (Index node = 0; node < points.count(); ++node) {
        std::ranges::transform(
            components.activations().row(points.frames().begin + points[node].frame),
            spectra.row(points[node].band), parts.begin(),
            [](float activation, float value) { return activation * value + 1e-30F; });
        const float least = leastTimbreRatio * largestMagnitude(parts);
        const float sum = std::transform_reduce(parts.begin(), parts.end(), 0.0F, std::plus(),
                                                [least](float x) { return x < least ? 0 : x; });
        shares.startRow();
        for (Index component = 0; component < components.count(); ++component) {
            if (parts[component] >= least) {
                shares.add(component, parts[component] / sum);
            }
        }
    }
    return shares;
}

} // namespace stemma
