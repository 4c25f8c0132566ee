#pragma once

#include "core/base/Progress.h"
#include "core/dsp/Bands.h"
#include "core/dsp/Stft.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// Reads a recording's magnitude spectra, frame by frame. Magnitudes are averaged over the
/// channels, because waveforms could cancel, and are relative to the recording's peak, so that its
/// level does not matter: a sine at the peak gives 1. Given room for two spectra, it keeps the
/// even and the odd channels apart. One thread per object.
class MagnitudeReader {
public:
    /// Another recording's peak lets the two be compared. Given a channel, it reads only that.
    MagnitudeReader(const Recording& recording, const FrameGrid& grid,
                    std::optional<float> peak = {}, std::optional<int> channel = {});

    void read(Index frame, std::span<float> magnitudes);
    /// The window that is centred on a sample, on or off the grid.
    void readAround(Index sample, std::span<float> magnitudes);

private:
    const Recording& m_recording;
    FrameGrid m_grid;
    Stft m_stft;
    std::vector<Complex> m_spectrum;
    Range m_channels;
    float m_scale;
};

/// What a row of a spectrogram holds: the bands of each side in turn.
struct RowLayout {
    Bands bands;
    /// With two, the even channels are the first side and the odd ones the second.
    int sides = 1;

    Index columns() const { return sides * bands.count(); }
};

/// The magnitudes of these frames, summed in bands: one row per frame. Runs on all threads.
Matrix magnitudeSpectrogram(const Recording& recording, const FrameGrid& grid,
                            std::span<const Index> frames, const RowLayout& layout,
                            const Progress& progress = {});

/// Of `count` frames spread evenly over `frames`.
Matrix magnitudeSpectrogram(const Recording& recording, const FrameGrid& grid, FrameRange frames,
                            Index count, const RowLayout& layout, const Progress& progress = {});

} // namespace stemma
