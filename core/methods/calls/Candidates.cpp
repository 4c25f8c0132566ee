#include "core/methods/calls/Candidates.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numeric>

namespace stemma::calls {
namespace {

/// Each takes two columns of a print.
constexpr Index coarseColumns = Lens::columns / 2;
constexpr Index coarseCells = coarseColumns * Lens::rows;
constexpr float leastCorrelation = 0.27F;

/// From powers over their background. The root keeps a loud call like a faint one.
void emphasise(std::span<float> ratios)
{
    raiseToPower(ratios, 0.25F);
    std::ranges::transform(ratios, ratios.begin(),
                           [](float root) { return std::max(root - 1.2F, 0.0F); });
}

/// What stands out in the example's box, as moments x rows.
Matrix coarsePictureOf(const Print& print)
{
    Matrix ratios(coarseColumns, Lens::rows);
    for (const Index column : Lens::callColumns.indices()) {
        for (const Index row : print.lens.callRows().indices()) {
            // A background far under the call is not one that other recordings have.
            const float floor = std::min<float>(print.floors[row], 35 * Print::stepsPerDb);
            const float steps = floor - static_cast<float>(print.levels[column * Lens::rows + row]);
            ratios(column / 2, row) += std::pow(10.0F, steps / Print::stepsPerDb / 10) / 2;
        }
    }
    emphasise(ratios.cells());
    return ratios;
}

/// The strip in coarse columns, each over the background near it.
Matrix emphasisedColumns(const Strip& strip, Range columns, double step)
{
    Matrix ratios = strip.columns(static_cast<double>(columns.begin) * step, step, columns.size());
    const Index perFloor = std::lround(strip.lens().contextSeconds() / step);
    const Range all{0, ratios.rows()};
    for (Index number = 0; number < all.chunkCount(perFloor); ++number) {
        const Range some = all.chunk(number, perFloor);
        const std::vector<float> floors = strip.floorAt(
            static_cast<double>(columns.begin + std::midpoint(some.begin, some.end)) * step);
        for (Index column = some.begin; column < some.end; ++column) {
            const auto powers = ratios.row(column);
            std::ranges::transform(powers, floors, powers.begin(), std::divides());
        }
    }
    emphasise(ratios.cells());
    return ratios;
}

} // namespace

Sieve::Sieve(std::span<const Print> examples)
{
    constexpr Index mostExamples = 4;
    const Index reach = examples.front().lens.pitchReach();
    const Index stride = (reach + 2) / 3;
    for (const Print& print : thinned(std::vector(std::from_range, examples), mostExamples)) {
        const Matrix picture = coarsePictureOf(print);
        for (Index higher = -reach / stride * stride; higher <= reach; higher += stride) {
            // The rows that come round are silent, since the margin is at least the reach.
            Matrix pattern = withZeroMean(rowOf(picture.cells()));
            std::ranges::rotate(pattern.cells(),
                                pattern.cells().begin() + (coarseCells - higher) % coarseCells);
            const float norm = std::sqrt(dot(pattern.cells(), pattern.cells())) + 1e-9F;
            m_patterns = stacked(m_patterns, scaled(pattern, 1 / norm));
        }
    }
}

std::vector<double> Sieve::candidatesIn(const Strip& strip, double fromSeconds,
                                        double toSeconds) const
{
    // Noise alone has about this energy, and must not pass for a faint call.
    constexpr float energyOfNoise = 4;
    constexpr Index apart = (Lens::callColumns.end - Lens::callColumns.begin) / 5;
    const double step = 2 * strip.lens().columnSeconds();
    const Range wanted{std::lround(fromSeconds / step), std::lround(toSeconds / step)};
    const Range tried = wanted.widened(apart);
    const Matrix picture = emphasisedColumns(strip, tried.widened(coarseColumns / 2), step);
    const std::vector<float> ones(coarseCells, 1);
    std::vector<float> fits(tried.size());
    for (Index place = 0; place < tried.size(); ++place) {
        const auto cells = picture.cells().subspan(place * Lens::rows, coarseCells);
        const float sum = dot(cells, ones);
        const float energy = std::max(dot(cells, cells) - sum * sum / coarseCells, 0.0F);
        for (Index pattern = 0; pattern < m_patterns.rows(); ++pattern) {
            fits[place] = std::max(fits[place], dot(cells, m_patterns.row(pattern)));
        }
        fits[place] /= std::sqrt(energy + energyOfNoise);
    }
    std::vector<double> middles;
    for (Index place = apart; place < apart + wanted.size(); ++place) {
        const auto near = std::span(fits).subspan(place - apart, 2 * apart + 1);
        if (fits[place] >= leastCorrelation && &*std::ranges::max_element(near) == &fits[place]) {
            // The top of a parabola, so that it hardly matters where the file starts.
            const float before = fits[place] - fits[place - 1];
            const float after = fits[place] - fits[place + 1];
            const double fraction = (before - after) / (before + after) / 2;
            middles.push_back((static_cast<double>(tried.begin + place) + fraction - 0.5) * step);
        }
    }
    return middles;
}

} // namespace stemma::calls
