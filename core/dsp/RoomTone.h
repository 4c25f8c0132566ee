#pragma once

#include "core/dsp/Fft.h"
#include "core/dsp/Masking.h"

namespace stemma {

/// Steady noise with the spectrum and the stereo image that some sound has in its pauses.
class RoomTone {
public:
    /// From the quietest of these frames, leaving out digital silence. With none, it is silent.
    RoomTone(const SoundReader& sound, const FrameGrid& grid, std::span<const Index> frames);

    /// Writes the gain of each bin in a frame of one channel, or returns false for silence.
    using Envelope = std::function<bool(Index frame, Index channel, std::span<float> gains)>;
    /// Adds to a block that holds this range. It never repeats, and any split of a range gives the
    /// same samples.
    void addTo(AudioBlock& block, SampleRange range, const Envelope& envelope = {}) const;

private:
    FrameGrid m_grid;
    /// channels x bins: how much each channel has of the first one's noise, and of its own.
    Table<Complex> m_shared;
    Matrix m_own;
};

} // namespace stemma
