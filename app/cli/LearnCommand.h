#pragma once

#include "core/io/audio/Area.h"

namespace stemma::cli {

struct LearnCommand {
    std::vector<std::string> examples;
    AreaRequest box; ///< The same in every example.
    std::filesystem::path output;
    bool overwrite = false;

    std::filesystem::path table;
    std::string label; ///< In the table.

    void run() const;
};

/// Throws SettingsError unless the path is named as a saved sound is.
void requireSoundName(const std::filesystem::path& path);

} // namespace stemma::cli
