#include "core/methods/points/PitchFeatures.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/points/FeatureRows.h"

#include <cmath>

namespace stemma {
namespace {

constexpr double topHz = 6000;
constexpr double surroundHz = 160;

/// Between bins, and zero above the last.
float valueAt(std::span<const float> row, float bin)
{
    const auto below = static_cast<std::size_t>(bin);
    const float fraction = bin - static_cast<float>(below);
    return below + 1 < row.size() ? row[below] + fraction * (row[below + 1] - row[below]) : 0;
}

float combOf(std::span<const float> contrasts, float pitchBins)
{
    constexpr int harmonics = 24;
    float sum = 0;
    for (int number = 1; number <= harmonics; ++number) {
        const auto harmonic = static_cast<float>(number);
        sum += (valueAt(contrasts, harmonic * pitchBins) -
                valueAt(contrasts, (harmonic - 0.5F) * pitchBins)) /
               (harmonic + 3);
    }
    return sum;
}

/// The largest comb within `reach` candidates of one. Both indices are held to the table.
float combNear(const Matrix& combs, Index frame, Index candidate, Index reach)
{
    const auto row = combs.row(std::clamp<Index>(frame, 0, combs.rows() - 1));
    const auto at = [&](Index index) {
        return row.begin() + std::clamp<Index>(index, 0, combs.columns() - 1);
    };
    return *std::max_element(at(candidate - reach), at(candidate + reach) + 1);
}

} // namespace

float PitchFeatures::hzOf(float candidate)
{
    return lowestHz * std::exp2(candidate / perOctave);
}

PitchFeatures::PitchFeatures(const Recording& recording, const Points& points)
    : m_views{viewOf(recording, points, 0.0665), viewOf(recording, points, 0.033)},
      m_step(points.framesPerStep())
{
}

PitchFeatures::View PitchFeatures::viewOf(const Recording& recording, const Points& points,
                                          double windowSeconds)
{
    const int window = FrameGrid::windowNear(windowSeconds, recording.rateHz());
    const FrameGrid grid(recording.rateHz(), window, window / 2);
    MagnitudeReader reader(recording, grid);
    std::vector<float> spectrum(grid.bins());
    Matrix magnitudes(points.frames().size(),
                      std::min<Index>(grid.bins(), std::llround(topHz / grid.binWidthHz())));
    for (Index frame = 0; frame < magnitudes.rows(); ++frame) {
        const double seconds = points.grid().centreSeconds(points.frames().begin + frame);
        reader.readAround(std::llround(seconds * grid.rateHz()), spectrum);
        std::copy_n(spectrum.begin(), magnitudes.columns(), magnitudes.row(frame).begin());
    }

    View view{static_cast<float>(1 / grid.binWidthHz()), levelsOf(std::move(magnitudes)), {}, {}};
    view.contrasts = difference(
        view.levels, smoothed(view.levels, std::llround(surroundHz / grid.binWidthHz())));
    view.combs = Matrix(view.levels.rows(), candidates);
    for (Index candidate = 0; candidate < candidates; ++candidate) {
        const float bins = hzOf(static_cast<float>(candidate)) * view.binsPerHz;
        for (Index frame = 0; frame < view.combs.rows(); ++frame) {
            view.combs(frame, candidate) = combOf(view.contrasts.row(frame), bins);
        }
    }
    return view;
}

Matrix PitchFeatures::at(Index frame) const
{
    // An octave, a fifth and a twelfth: the pitches that a candidate is mistaken for.
    constexpr std::array<Index, 6> relatives{-76, -48, -28, 28, 48, 76};
    const View& fine = m_views[0];
    const View& quick = m_views[1];
    const std::array best{std::ranges::max(fine.combs.row(frame)),
                          std::ranges::max(quick.combs.row(frame))};
    const float loudest = std::ranges::max(fine.levels.row(frame));
    FeatureRows features;
    for (Index candidate = 0; candidate < candidates; ++candidate) {
        const float hz = hzOf(static_cast<float>(candidate));
        const auto addHalfHarmonics = [&](const View& view, const Matrix& table, Index row,
                                          int count, int stride = 1) {
            const auto values = table.row(std::clamp<Index>(row, 0, table.rows() - 1));
            for (int half = stride; half <= count; half += stride) {
                features.add({valueAt(values, static_cast<float>(half) / 2 * hz * view.binsPerHz)});
            }
        };
        addHalfHarmonics(fine, fine.contrasts, frame, 24);
        addHalfHarmonics(fine, fine.levels, frame, 10);
        addHalfHarmonics(quick, quick.contrasts, frame, 16);
        addHalfHarmonics(fine, fine.levels, frame - 2 * m_step, 6, 2);
        addHalfHarmonics(fine, fine.levels, frame + 2 * m_step, 6, 2);
        for (const float third : {1.0F, 2.0F, 4.0F, 5.0F}) {
            features.add({valueAt(fine.contrasts.row(frame), third / 3 * hz * fine.binsPerHz)});
        }
        for (const View& view : m_views) {
            for (const Index steps : {-3, -2, -1, 0, 1, 2, 3}) {
                features.add({combNear(view.combs, frame + steps * m_step, candidate,
                                       steps == 0 ? 0 : 1 + std::abs(steps))});
            }
        }
        for (const Index interval : relatives) {
            features.add({combNear(fine.combs, frame, candidate + interval, 1)});
        }
        features.add({combNear(fine.combs, frame, candidate - 1, 0),
                      combNear(fine.combs, frame, candidate + 1, 0),
                      combNear(fine.combs, frame, candidate, 6), best[0], best[1], loudest,
                      static_cast<float>(candidate) / perOctave});
        features.endRow();
    }
    return features.table();
}

} // namespace stemma
