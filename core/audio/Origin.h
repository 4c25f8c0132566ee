#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace stemma {

/// Who made a BWF file, and when (EBU Tech 3285).
struct Broadcast {
    std::string description;
    std::string originator;
    std::string reference;
    std::string date;
    std::string time;
};

/// What a recording's file said of it, beyond the sound. All empty if the sound was computed.
struct Origin {
    std::filesystem::path path;
    /// libsndfile's code for the container and the encoding, or 0 for what it has no code for.
    int format = 0;
    /// Whether it is a file, its header is right, and each sample has bytes of its own, to be
    /// replaced in place.
    bool isPatchable = false;
    /// The loudspeakers of the channels, as a WAV channel mask; 0 if the file names none.
    std::uint32_t speakers = 0;
    bool isAmbisonic = false;
    /// The place of the first sample on a BWF time line, in samples since midnight.
    std::optional<std::uint64_t> timeReference = {};
    Broadcast broadcast = {};
    /// Title, artist and so on, by libsndfile's code for each.
    std::vector<std::pair<int, std::string>> tags = {};
};

} // namespace stemma
