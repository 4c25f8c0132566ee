#include "core/dsp/RoomTone.h"

#include "core/dsp/Bands.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Stft.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numbers>
#include <xxhash.h>

namespace stemma {
namespace {

using Spectra = Table<Complex>; ///< channels x bins

Spectra spectraAt(const SoundReader& sound, const FrameGrid& grid, Index frame, Stft& stft)
{
    const AudioBlock samples = sound.read(grid.samplesUnder({frame, frame + 1}));
    Spectra spectra(samples.rows(), grid.bins());
    for (Index channel = 0; channel < samples.rows(); ++channel) {
        stft.analyse(samples.row(channel), spectra.row(channel));
    }
    return spectra;
}

/// The quietest eighth, and all that are nearly as quiet. A frame's level is the mean of its bands'
/// logarithms, so that a soft consonant counts against it as a vowel does. A beep would hardly
/// move that mean, so no band of a pause may stand out either.
std::vector<Index> pausesAmong(const SoundReader& sound, const FrameGrid& grid,
                               std::span<const Index> frames)
{
    constexpr float perDb = std::numbers::ln10_v<float> / 20;
    constexpr float marginDb = 2;
    constexpr float bandMarginDb = 10;
    constexpr double highestHz = 8000;
    const Bands bands(std::min<Index>(grid.bins(), std::lround(highestHz / grid.binWidthHz())), 6);
    Stft stft(grid);
    std::vector<Index> sounding;
    Matrix levels(std::ssize(frames), bands.count());
    for (const Index frame : frames) {
        const Spectra spectra = spectraAt(sound, grid, frame, stft);
        Matrix magnitudes(1, grid.bins());
        for (Index channel = 0; channel < spectra.rows(); ++channel) {
            addMagnitudes(magnitudes.cells(), spectra.row(channel), 1);
        }
        if (sumOf(magnitudes) > 0) {
            std::ranges::copy(logarithms(bands.sum(magnitudes), 1e-12F).cells(),
                              levels.row(std::ssize(sounding)).begin());
            sounding.push_back(frame);
        }
    }
    if (sounding.empty()) {
        return {};
    }
    const Matrix means = rowMeans(levels.rowsIn({0, std::ssize(sounding)}));
    const float quiet = quantiles(transposed(means), std::array{1.0 / 8})(0, 0);
    std::vector<Index> rows = Range{0, means.rows()}.indices();
    std::erase_if(rows, [&](Index row) { return means(row, 0) > quiet + marginDb * perDb; });
    const Matrix usual = transposed(quantiles(transposed(levels.rowsAt(rows)), std::array{0.5}));
    const auto excessOf = [&](Index row) {
        return std::ranges::max(difference(rowOf(levels.row(row)), usual).cells());
    };
    const float most =
        std::max(bandMarginDb * perDb, excessOf(std::ranges::min(rows, {}, excessOf)));
    std::erase_if(rows, [&](Index row) { return excessOf(row) > most; });
    std::ranges::for_each(rows, [&](Index& row) { row = sounding[row]; });
    return rows;
}

/// Of unit magnitude, with a phase that only these numbers decide.
Complex phasorFor(Index frame, Index channel, Index bin)
{
    constexpr std::size_t phases = 1024;
    static const auto phasors = [] {
        std::array<Complex, phases> all;
        for (float phase = 0; Complex& phasor : all) {
            phasor = std::polar(1.0F, 2 * std::numbers::pi_v<float> * phase++ / phases);
        }
        return all;
    }();
    const std::array key{frame, channel, bin};
    return phasors[XXH3_64bits(key.data(), sizeof(key)) % phases];
}

} // namespace

RoomTone::RoomTone(const SoundReader& sound, const FrameGrid& grid, std::span<const Index> frames)
    : m_grid(grid)
{
    const std::vector<Index> pauses = pausesAmong(sound, grid, frames);
    const Index channels = sound.read({}).rows();
    Table<std::complex<double>> cross(channels, grid.bins());
    Table<double> powers(channels, grid.bins());
    Stft stft(grid);
    for (const Index frame : pauses) {
        const Spectra spectra = spectraAt(sound, grid, frame, stft);
        for (Index channel = 0; channel < channels; ++channel) {
            for (Index bin = 0; bin < grid.bins(); ++bin) {
                const std::complex<double> value = spectra(channel, bin);
                cross(channel, bin) += value * std::conj(std::complex<double>(spectra(0, bin)));
                powers(channel, bin) += std::norm(value);
            }
        }
    }
    // Frames of unrelated noise add up as powers, where those of one sound add up as amplitudes.
    const double scale = static_cast<double>(grid.fftSize()) / grid.hopSamples() /
                         static_cast<double>(std::max<std::size_t>(pauses.size(), 1));
    m_shared = Spectra(channels, grid.bins());
    m_own = Matrix(channels, grid.bins());
    for (Index channel = 0; channel < channels; ++channel) {
        for (Index bin = 1; bin < grid.bins(); ++bin) {
            const std::complex<double> shared =
                cross(channel, bin) / std::sqrt(powers(0, bin) + 1e-60);
            m_shared(channel, bin) = Complex(shared * std::sqrt(scale));
            m_own(channel, bin) = static_cast<float>(
                std::sqrt(scale * std::max(powers(channel, bin) - std::norm(shared), 0.0)));
        }
    }
}

void RoomTone::addTo(AudioBlock& block, SampleRange range, const Envelope& envelope) const
{
    Stft stft(m_grid);
    std::vector<float> gains(m_grid.bins(), 1);
    std::vector<Complex> spectrum(m_grid.bins());
    for (const Index frame : m_grid.framesOver(range).indices()) {
        const SampleRange under = m_grid.samplesUnder({frame, frame + 1});
        const SampleRange both = under.intersection(range);
        for (Index channel = 0; channel < block.rows(); ++channel) {
            if (envelope && !envelope(frame, channel, gains)) {
                continue;
            }
            for (Index bin = 0; bin < m_grid.bins(); ++bin) {
                spectrum[bin] = gains[bin] * (m_shared(channel, bin) * phasorFor(frame, -1, bin) +
                                              m_own(channel, bin) * phasorFor(frame, channel, bin));
            }
            std::vector<float> samples(under.size());
            stft.synthesise(spectrum, samples);
            addScaled(block.row(channel).subspan(both.begin - range.begin, both.size()),
                      std::span(samples).subspan(both.begin - under.begin), 1);
        }
    }
}

} // namespace stemma
