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
/// logarithms, so that a soft consonant counts against it as a vowel does.
std::vector<Index> pausesAmong(const SoundReader& sound, const FrameGrid& grid,
                               std::span<const Index> frames)
{
    constexpr float marginDb = 2;
    constexpr double highestHz = 8000;
    const Bands bands(std::min<Index>(grid.bins(), std::lround(highestHz / grid.binWidthHz())), 6);
    Stft stft(grid);
    std::vector<std::pair<float, Index>> levels;
    for (const Index frame : frames) {
        const Spectra spectra = spectraAt(sound, grid, frame, stft);
        Matrix magnitudes(1, grid.bins());
        for (Index channel = 0; channel < spectra.rows(); ++channel) {
            addMagnitudes(magnitudes.cells(), spectra.row(channel), 1);
        }
        if (sumOf(magnitudes) > 0) {
            levels.emplace_back(rowMeans(logarithms(bands.sum(magnitudes), 1e-12F))(0, 0), frame);
        }
    }
    std::ranges::sort(levels);
    std::vector<Index> pauses;
    for (const auto& [level, frame] : levels) {
        if (level <=
            levels[levels.size() / 8].first + marginDb / 20 * std::numbers::ln10_v<float>) {
            pauses.push_back(frame);
        }
    }
    return pauses;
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
