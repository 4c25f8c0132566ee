#pragma once

#include "core/audio/Recording.h"
#include "core/base/Progress.h"
#include "core/stft/Stft.h"

namespace stemma {

/// Reads a recording's magnitude spectra, frame by frame. Magnitudes are averaged over the
/// channels, because waveforms could cancel, and are relative to the recording's peak, so that its
/// level does not matter: a sine at the peak gives 1. One thread per object.
class MagnitudeReader {
public:
    MagnitudeReader(const Recording& recording, const FrameGrid& grid);

    void read(Index frame, std::span<float> magnitudes);

private:
    const Recording& m_recording;
    FrameGrid m_grid;
    Stft m_stft;
    std::vector<Complex> m_spectrum;
    float m_scale;
};

/// The magnitudes of `count` frames spread evenly over `frames`, raised to `exponent`: one row per
/// frame. Runs on all threads.
Matrix magnitudeSpectrogram(const Recording& recording, const FrameGrid& grid, FrameRange frames,
                            Index count, float exponent, const Progress& progress = {});

} // namespace stemma
