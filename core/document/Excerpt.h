#pragma once

#include "core/base/Progress.h"
#include "core/dsp/Masking.h"
#include "core/io/audio/Area.h"

#include <functional>

namespace stemma {

/// Reads the band and the channels of an area, at any time. It leaves out any DC offset, which
/// would outweigh every sound, and thump once it was masked.
struct AreaReader {
    const Recording& recording;
    const Area& area;
    /// What is read is the recording if this holds, plus whatever `added` gives in all channels.
    bool hasRecording = true;
    std::function<AudioBlock(SampleRange)> added{};

    /// How far beyond its range read() asks for sound.
    Index contextSamples() const;
    AudioBlock read(SampleRange range) const;
};

/// The sound inside an area, as a recording of its own. It keeps a few seconds on each side, which
/// help the analysis to learn what goes on through the area.
struct Excerpt {
    RecordingPtr recording;
    Index offset = 0; ///< Where it starts in the whole recording.
};

/// The samples of an area's excerpt, in a recording of this length.
SampleRange excerptRange(SampleRange area, Index length, int rateHz);

Excerpt excerptOf(const AreaReader& reader, const Progress& progress = {});
/// It is the recording itself, where that would be the same.
Excerpt excerptOf(const RecordingPtr& recording, const Area& area, const Progress& progress = {});

} // namespace stemma
