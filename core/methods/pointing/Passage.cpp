#include "core/methods/pointing/Passage.h"

#include "core/base/Memory.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/LayerNetwork.h"
#include "core/methods/layers/LayerShares.h"
#include "core/methods/pointing/Planes.h"

#include <cmath>

namespace stemma::pointing {
namespace {

/// A very short hop could ask for any amount of memory.
Matrix magnitudesToSearch(const Recording& recording, const FrameGrid& grid, FrameRange frames,
                          const Bands& bands)
{
    constexpr double planesAtOnce = 60;
    requireMemory(planesAtOnce * sizeof(float) * static_cast<double>(frames.size() * bands.count()),
                  recording.path());
    return magnitudeSpectrogram(recording, grid, frames.indices(), {bands});
}

} // namespace

Passage::Passage(const Recording& recording, const FrameGrid& frameGrid, FrameRange range,
                 Index contextSeconds)
    : grid(frameGrid), frames(range), bands(grid.bins(), bandResolution),
      magnitudes(magnitudesToSearch(recording, grid, frames, bands)),
      usual(transposed(quantiles(transposed(magnitudes), std::array{0.5}))),
      heard(1, bands.count()), m_loudest(largestMagnitude(magnitudes.cells()))
{
    powers = over(times(magnitudes, magnitudes), bands.sum(Matrix(1, grid.bins(), 1)));

    const SampleRange samples = grid.samplesUnder(frames)
                                    .widened(contextSeconds * grid.rateHz())
                                    .intersection({0, recording.length()});
    Recording part(recording.rateHz(), recording.channels());
    part.append(recording.read(samples));
    const CellGrid cells(grid.rateHz());
    const Index steps = cells.stepsFor(part.length());
    m_fingerprints = Matrix(fingerprintSize, steps * CellGrid::bands);
    Matrix layers(kindCount, m_fingerprints.columns());
    hear(part, [&](const HeardStep& step) {
        for (Index band = 0; band < CellGrid::bands; ++band) {
            const Index cell = step.step * CellGrid::bands + band;
            const auto values = step.fingerprints.subspan(band * fingerprintSize, fingerprintSize);
            const float scale = 1 / std::sqrt(dot(values, values) + 1e-20F);
            for (Index row = 0; row < fingerprintSize; ++row) {
                m_fingerprints(row, cell) = scale * values[row];
            }
            const KindShares first = step.shares(band, 0);
            const KindShares second = step.shares(band, 1);
            for (int kind = 0; kind < kindCount; ++kind) {
                layers(kind, cell) = (first[kind] + second[kind]) / 2;
            }
        }
    });

    const double firstSeconds = static_cast<double>(samples.begin) / grid.rateHz() +
                                std::midpoint(cells.centreSeconds(0), cells.centreSeconds(1));
    const double stepSeconds = cells.centreSeconds(2) - cells.centreSeconds(0);
    for (const Index frame : frames.indices()) {
        m_steps.push_back(
            static_cast<float>(std::clamp((grid.centreSeconds(frame) - firstSeconds) / stepSeconds,
                                          0.0, static_cast<double>(steps - 1))));
    }
    const ShareReader reader(grid, bands);
    m_places.assign_range(reader.places().first(reader.heardBands()));
    std::fill_n(heard.cells().begin(), m_places.size(), 1.0F);
    for (int kind = 0; kind < kindCount; ++kind) {
        shares[kind] = resampled(layers.row(kind));
        for (Index frame = 0; frame < frames.size(); ++frame) {
            for (Index band = std::ssize(m_places); band < bands.count(); ++band) {
                shares[kind](frame, band) =
                    sharesOfUltrasound(magnitudes(frame, band), usual(0, band))[kind];
            }
        }
    }
}

Matrix Passage::fingerprintUnder(const Matrix& weights) const
{
    std::vector<float> ofCells(m_fingerprints.columns());
    std::vector<Index> nearest(m_places.size());
    std::ranges::transform(m_places, nearest.begin(), [](float at) { return std::lround(at); });
    for (Index frame = 0; frame < weights.rows(); ++frame) {
        const Index first = std::lround(m_steps[frame]) * CellGrid::bands;
        for (Index band = 0; band < std::ssize(nearest); ++band) {
            ofCells[first + nearest[band]] += weights(frame, band);
        }
    }
    Matrix sum(1, fingerprintSize);
    for (Index row = 0; row < fingerprintSize; ++row) {
        sum(0, row) = dot(ofCells, m_fingerprints.row(row));
    }
    sum = over(sum, everywhere(largestMagnitude(sum.cells())));
    return over(sum, everywhere(std::sqrt(dot(sum.cells(), sum.cells()))));
}

Matrix Passage::likenessTo(const Matrix& fingerprints) const
{
    if (fingerprints.rows() == 0) {
        return {magnitudes.rows(), magnitudes.columns()};
    }
    Matrix all = product(fingerprints, m_fingerprints);
    for (Index row = 1; row < all.rows(); ++row) {
        raiseTo(all.row(0), all.row(row));
    }
    return resampled(all.row(0));
}

Matrix Passage::resampled(std::span<const float> values) const
{
    const auto between = [](std::span<const float> some, float place, Index stride) {
        const auto lower = static_cast<Index>(place);
        const float way = place - static_cast<float>(lower);
        return (1 - way) * some[lower * stride] + way * some[(lower + (way > 0 ? 1 : 0)) * stride];
    };
    Matrix plane(magnitudes.rows(), magnitudes.columns());
    std::array<float, CellGrid::bands> now{};
    for (Index frame = 0; frame < plane.rows(); ++frame) {
        for (Index band = 0; band < CellGrid::bands; ++band) {
            now[band] = between(values.subspan(band), m_steps[frame], CellGrid::bands);
        }
        std::ranges::transform(m_places, plane.row(frame).begin(),
                               [&](float place) { return between(now, place, 1); });
    }
    return plane;
}

} // namespace stemma::pointing
