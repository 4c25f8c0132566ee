#pragma once

#include "core/document/project/Realignment.h"
#include "core/io/files/Json.h"

// How a project names its recording, and finds it again.
namespace stemma {

Json toJson(const Recording& recording, const std::filesystem::path& project);

/// Throws RecordingNeeded if it is at none of its places.
Realignment findRecording(const Json& saved, const std::filesystem::path& project,
                          const Progress& progress);

/// Reads a file that the user gave in its place. Throws RecordingNeeded if it cannot be that one.
Realignment readStandIn(const Json& saved, const std::filesystem::path& path,
                        const Progress& progress);

} // namespace stemma
