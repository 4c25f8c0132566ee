#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

namespace stemma {

// What another separator made of a recording. These throw FileError, or Cancelled.

/// With the rate, the channels and the length of the recording, since separators often have a rate
/// of their own and always write stereo.
RecordingPtr readStem(const std::filesystem::path& path, const Recording& recording,
                      const Progress& progress = {});
/// All in a folder but the recording itself, or a copy of it.
std::vector<RecordingPtr> readStems(const std::filesystem::path& folder, const Recording& recording,
                                    const Progress& progress = {});

} // namespace stemma
