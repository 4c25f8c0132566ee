#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace stemma {

/// What a recording's file said of it, beyond the sound. All empty if the sound was computed.
struct Origin {
    std::filesystem::path path;
    /// libsndfile's code for the container and the encoding.
    int format = 0;
    /// The place of the first sample on a BWF time line, in samples since midnight.
    std::optional<std::uint64_t> timeReference;
    /// Title, artist and so on, by libsndfile's code for each.
    std::vector<std::pair<int, std::string>> tags;
};

} // namespace stemma
