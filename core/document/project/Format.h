#pragma once

#include "core/document/project/Realignment.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Json.h"

#include <format>

// What a project's writer and its reader share.

namespace stemma {

constexpr const char* formatName = "stemma project";
constexpr int formatVersion = 2;
constexpr const char* manifestName = "project.json";

inline std::string arrayName(int step, bool isRefitted, std::string_view array)
{
    return std::format("region-{}/{}{}.npy", step + 1, isRefitted ? "hinted/" : "", array);
}

inline std::string sceneArray(std::size_t scene, std::string_view array)
{
    return std::format("scene-{}-{}", scene + 1, array);
}

inline std::string soundFolder(int step, std::size_t sound)
{
    return std::format("region-{}/sound-{}/", step + 1, sound + 1);
}

/// Turns a project of format 1 into one of format 2 that gives the same stems. Throws
/// std::invalid_argument if it is damaged.
void migrateFromFormat1(Json& manifest, Archive& archive);

/// Where a file lies, both from the project's folder and from the root.
Json placeOf(const std::filesystem::path& file, const std::filesystem::path& project);
/// The inverse. If it is at none of its places, this gives the first.
std::filesystem::path findStem(const Json& saved, const std::filesystem::path& project);

/// How a project names its recording, to find it again.
Json toJson(const Recording& recording, const std::filesystem::path& project);

/// Throws RecordingNeeded if it is at none of its places.
Realignment findRecording(const Json& saved, const std::filesystem::path& project,
                          const Progress& progress);

/// Reads a file that the user gave in its place. Throws RecordingNeeded if it cannot be that one.
Realignment readStandIn(const Json& saved, const std::filesystem::path& path,
                        const Progress& progress);

} // namespace stemma
