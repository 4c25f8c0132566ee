#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// What Stemma 1.0 made of a file, which its projects name their recordings by.
struct FirstReading {
    std::string fingerprint;
    Index length = 0;
    int channels = 0;
    Placement placement;
};

/// Reads the recording's file again, in the way of 1.0. None if that would be the recording as it
/// is. Throws FileError, or Cancelled.
std::optional<FirstReading> firstReadingOf(const Recording& recording, Index savedLength,
                                           const Progress& progress);

} // namespace stemma
