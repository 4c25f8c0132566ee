#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace stemma {

struct Metadata;

/// The file that a recording came from. All empty if the sound was computed.
struct Origin {
    std::filesystem::path path;
    /// libsndfile's code for the container and the encoding, or 0 for what it has no code for.
    int format = 0;
    /// Whether it is a file, its header is right, and each sample has bytes of its own, to be
    /// replaced in place.
    bool isPatchable = false;
    /// What the file said of the sound. It may be null.
    std::shared_ptr<const Metadata> metadata = {};
    /// The sound tracks that were asked for, from 1. Empty if the usual ones were read.
    std::vector<int> chosenTracks = {};

    struct Video {
        double startSeconds = 0;  ///< The time of sample 0 in the file.
        std::vector<int> streams; ///< Those that were read, in the order of the channels.
    };
    /// Only if the file has a moving picture.
    std::optional<Video> video = {};
};

} // namespace stemma
