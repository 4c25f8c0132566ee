#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace stemma {

/// A picture's SMPTE timecode.
struct Timecode {
    /// From "10:20:30:00", with a semicolon or a full stop before the frames if it drops some. The
    /// rate may be a measured one. None if either makes no sense.
    static std::optional<Timecode> parse(const std::string& text, double framesPerSecond);

    /// The pictures since midnight.
    std::int64_t frames = 0;
    /// So many frames take so many seconds, such as 30000 and 1001.
    int rateFrames = 0;
    int rateSeconds = 1;
    bool dropsFrames = false;

    /// As a BWF time reference. That counts real time, so timecode that runs slow, as 23.976 does,
    /// gives more samples than its digits suggest.
    std::uint64_t samplesAt(int rateHz) const;
};

} // namespace stemma
