#pragma once

#include <format>

// The names inside a project, for its writer and its reader.
namespace stemma {

constexpr const char* formatName = "stemma project";
constexpr int formatVersion = 2;
constexpr const char* manifestName = "project.json";

inline std::string arrayName(int step, bool isRefitted, std::string_view array)
{
    return std::format("region-{}/{}{}.npy", step + 1, isRefitted ? "hinted/" : "", array);
}

inline std::string soundFolder(int step, std::size_t sound)
{
    return std::format("region-{}/sound-{}/", step + 1, sound + 1);
}

} // namespace stemma
