#pragma once

#include <format>

// The names inside a project, for its writer and its reader.
namespace stemma {

constexpr const char* formatName = "stemma project";
constexpr int formatVersion = 1;
constexpr const char* manifestName = "project.json";

inline std::string arrayName(std::size_t region, const char* array)
{
    return std::format("region-{}/{}.npy", region + 1, array);
}

} // namespace stemma
