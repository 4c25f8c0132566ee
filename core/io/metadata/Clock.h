#pragma once

#include "core/io/metadata/Metadata.h"

namespace stemma {

/// The time of day in a recording, as its file states it.
struct Clock {
    /// None if the file states no time.
    static std::optional<Clock> of(const Metadata& metadata, int rateHz);

    double startSeconds = 0; ///< Since midnight.
    /// If it is timecode, so many frames take so many seconds, such as 30000 and 1001.
    int frames = 0;
    int perSeconds = 1;
    bool dropsFrames = false;

    bool isTimecode() const { return frames > 0; }
    /// The frames that it counts in one of its seconds.
    int nominalRate() const { return (frames + perSeconds / 2) / perSeconds; }
    /// How long one of its seconds lasts, on average.
    double secondLength() const;
    /// As 10:20:31:04, with a semicolon if it drops frames. Only for timecode.
    std::string timecodeAt(double secondsIntoRecording) const;
};

/// For each of so many channels, the name that the file gives it in UTF-8, or nothing.
std::vector<std::string> channelNamesOf(const Metadata& metadata, int channels);

} // namespace stemma
