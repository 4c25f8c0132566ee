#include "core/methods/layers/SceneLayers.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/features/Outlines.h"

#include <ranges>

namespace stemma {

SceneLayers::SceneLayers(const Recording& recording, const ComponentSettings& settings,
                         const Survey& survey, FrameRange frames, const Progress& progress)
    : m_recording(recording), m_survey(survey), m_frames(frames),
      m_grid(settings.grid(recording.rateHz())), m_layout(layoutToFit(recording, settings)),
      m_reader(m_grid, m_layout.bands), m_levels(kindCount, frames.size())
{
    constexpr Index framesPerTask = 128;
    constexpr Index mostCellsHeld = Index{1} << 22;
    if (m_reader.heardBands() < m_layout.bands.count()) {
        const Index count = std::min(frames.size(), framesPerTask);
        m_usual =
            quantiles(transposed(magnitudeSpectrogram(recording, m_grid, frames, count, m_layout)),
                      std::array{0.5});
    }
    const bool isHeld = frames.size() * m_layout.columns() <= mostCellsHeld;
    m_held.fill(Matrix(isHeld ? frames.size() : 0, m_layout.columns()));
    std::vector<float> tilt;
    for (Index column = 0; column < m_layout.columns(); ++column) {
        const Index bin = m_layout.bands.binsOf(column % m_layout.bands.count()).begin;
        tilt.push_back(
            static_cast<float>(salienceTiltAt(static_cast<double>(bin) * m_grid.binWidthHz())));
    }
    const Range all{0, frames.size()};
    const auto measure = [&](Index task) {
        const Range some = all.chunk(task, framesPerTask);
        const Layers layers = read(some.indices());
        for (int kind = 0; kind < kindCount; ++kind) {
            for (Index row = 0; row < some.size(); ++row) {
                m_levels(kind, some.begin + row) = dot(layers[kind].row(row), tilt);
            }
            if (isHeld) {
                std::ranges::copy(layers[kind].cells(), &m_held[kind](some.begin, 0));
            }
        }
    };
    parallelFor(all.chunkCount(framesPerTask), measure, progress);
}

PartOfSound SceneLayers::part(int kind) const
{
    return {m_levels.row(kind), [this, kind](std::span<const Index> frames) {
                return m_held[kind].rows() > 0 ? m_held[kind].rowsAt(frames) : read(frames)[kind];
            }};
}

SceneLayers::Layers SceneLayers::read(std::span<const Index> frames) const
{
    const std::vector inRecording(std::from_range, frames | std::views::transform(std::bind_front(
                                                                std::plus(), m_frames.begin)));
    Layers layers;
    layers.fill(magnitudeSpectrogram(m_recording, m_grid, inRecording, m_layout));
    const Index bands = m_layout.bands.count();
    for (Index row = 0; row < std::ssize(frames); ++row) {
        const Matrix heard = m_reader.read(m_survey.shares.row(inRecording[row]));
        for (Index first = 0; first < m_layout.columns(); first += bands) {
            for (Index band = 0; band < bands; ++band) {
                const KindShares shares =
                    band < m_reader.heardBands()
                        ? KindShares{heard(0, band), heard(1, band), heard(2, band)}
                        : sharesOfUltrasound(layers[0](row, first + band),
                                             m_usual(first + band, 0));
                for (int kind = 0; kind < kindCount; ++kind) {
                    layers[kind](row, first + band) *= shares[kind];
                }
            }
        }
    }
    return layers;
}

} // namespace stemma
