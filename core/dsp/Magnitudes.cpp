#include "core/dsp/Magnitudes.h"

#include "core/base/Parallel.h"
#include "core/dsp/VectorMath.h"

namespace stemma {
namespace {

float magnitudeScale(Index channels, const FrameGrid& grid, float peak)
{
    constexpr float quietestPeak = 1e-30F;
    const float unitSine = static_cast<float>(grid.windowSamples()) / 4;
    return 1 / (std::max(peak, quietestPeak) * unitSine * static_cast<float>(channels));
}

} // namespace

MagnitudeReader::MagnitudeReader(const Recording& recording, const FrameGrid& grid,
                                 std::optional<float> peak, std::optional<int> channel)
    : m_recording(recording), m_grid(grid), m_stft(grid), m_spectrum(grid.bins()),
      m_channels(channel ? Range{*channel, *channel + 1} : Range{0, recording.channels()}),
      m_scale(magnitudeScale(m_channels.size(), grid, peak.value_or(recording.peak())))
{
}

void MagnitudeReader::read(Index frame, std::span<float> magnitudes)
{
    readAround(m_grid.samplesUnder({frame, frame + 1}).begin + m_grid.windowSamples() / 2,
               magnitudes);
}

void MagnitudeReader::readAround(Index sample, std::span<float> magnitudes)
{
    const Index start = sample - m_grid.windowSamples() / 2;
    const AudioBlock samples = m_recording.read({start, start + m_grid.windowSamples()});
    std::ranges::fill(magnitudes, 0.0F);
    for (Index channel = m_channels.begin; channel < m_channels.end; ++channel) {
        m_stft.analyse(samples.row(channel), m_spectrum);
        const Index side = channel * m_grid.bins() % std::ssize(magnitudes);
        addMagnitudes(magnitudes.subspan(side, m_grid.bins()), m_spectrum, m_scale);
    }
}

Matrix magnitudeSpectrogram(const Recording& recording, const FrameGrid& grid, FrameRange frames,
                            Index count, const RowLayout& layout, const Progress& progress)
{
    std::vector<Index> chosen(count);
    for (Index row = 0; row < count; ++row) {
        chosen[row] = frames.begin + row * frames.size() / count;
    }
    return magnitudeSpectrogram(recording, grid, chosen, layout, progress);
}

Matrix magnitudeSpectrogram(const Recording& recording, const FrameGrid& grid,
                            std::span<const Index> frames, const RowLayout& layout,
                            const Progress& progress)
{
    constexpr Index rowsPerTask = 64;
    const Index count = std::ssize(frames);
    Matrix magnitudes(count, layout.columns());
    const Range rows{0, count};
    const auto fillChunk = [&](Index number) {
        MagnitudeReader reader(recording, grid);
        Matrix sides(layout.sides, grid.bins());
        const Range chunk = rows.chunk(number, rowsPerTask);
        for (Index row = chunk.begin; row < chunk.end; ++row) {
            reader.read(frames[row], sides.cells());

            for (Index side = 0; side < sides.rows(); ++side) {
                layout.bands.sum(sides.row(side),
                                 magnitudes.row(row).subspan(side * layout.bands.count()));
            }
        }
    };
    parallelFor(rows.chunkCount(rowsPerTask), fillChunk, progress);
    return magnitudes;
}

} // namespace stemma
