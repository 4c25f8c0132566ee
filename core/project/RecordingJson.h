#pragma once

#include "core/audio/Recording.h"
#include "core/base/Progress.h"
#include "core/files/Json.h"

// How a project names its recording, and finds it again.
namespace stemma {

Json toJson(const Recording& recording, const std::filesystem::path& project);

/// Throws RecordingNeeded if it is at none of its places.
RecordingPtr findRecording(const Json& saved, const std::filesystem::path& project,
                           const Progress& progress);

/// Reads a file that the user gave in its place. Throws RecordingNeeded if it cannot be that one.
RecordingPtr readStandIn(const Json& saved, const std::filesystem::path& path,
                         const Progress& progress);

} // namespace stemma
