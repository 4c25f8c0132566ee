#pragma once

#include "core/base/Progress.h"
#include "core/dsp/Masking.h"
#include "core/methods/Methods.h"
#include "core/methods/hum/Cycles.h"

namespace stemma {

/// Mains hum, as a waveform. Its harmonics follow the mains as that drifts, and their amplitudes
/// change only over seconds, so taking it out cuts notches of well under a hertz.
class Hum {
public:
    /// Null if there is none. Runs on all threads. Throws FileError if memory is short, or
    /// Cancelled.
    static std::shared_ptr<const Hum> in(const Recording& recording, const Progress& progress = {});

    Hum(hum::MainsPhase phase, hum::Harmonics harmonics, int channels)
        : m_phase(std::move(phase)), m_harmonics(std::move(harmonics)), m_channels(channels)
    {
    }

    /// There is none where the sound is digital silence, as after an edit or a dropout.
    AudioBlock heardIn(const SoundReader& sound, SampleRange range) const;
    /// Throws FileError if the disk is full, or Cancelled.
    RecordingPtr takenFrom(const Recording& recording, const Progress& progress) const;
    /// As one component, whose magnitudes are those of a MagnitudeReader times the peak.
    Factors factorsOn(const FrameGrid& grid, Index frames) const;
    /// The sum of squares, over all channels.
    double energy() const;

    Archive arrays() const;
    /// Reads those arrays, if they are there. Throws std::invalid_argument if they are damaged.
    static std::shared_ptr<const Hum> restore(const SavedParts& saved, const Recording& recording);
    Index bytes() const { return m_harmonics.bytes(); }

private:
    hum::MainsPhase m_phase;
    hum::Harmonics m_harmonics;
    int m_channels;
};

} // namespace stemma
