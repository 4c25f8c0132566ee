#pragma once

#include "core/io/audio/Area.h"
#include "core/io/files/Archive.h"
#include "core/methods/pointing/Spectra.h"

#include <filesystem>
#include <optional>
#include <string>

namespace stemma {

inline constexpr const char* soundExtension = ".sound";

/// Examples of a sound, kept to look for it in other recordings. They are samples, and not what a
/// network made of them, so that they outlive any weights.
struct SavedSound {
    static constexpr Index mostTakes = 12;

    /// One occurrence, with what sounds beside it.
    struct Take {
        int rateHz = 0;
        AudioBlock samples; ///< One channel.
        Area box;
        bool isAlone = false; ///< Whether all that is in the box is the sound.

        bool operator==(const Take&) const = default;
    };

    std::string name; ///< UTF-8. Its stem gets this name.
    std::vector<Take> takes{};
    /// All that a file of format 1 holds.
    std::optional<pointing::Spectra> spectra{};

    bool operator==(const SavedSound&) const = default;
};

/// Adds the files of a sound to an archive, with names that start with `folder`.
void addSound(const SavedSound& sound, const std::string& folder, Archive& archive);
/// The inverse. Throws std::invalid_argument if they are damaged. Other errors name `path`.
SavedSound soundIn(const Archive& archive, const std::string& folder,
                   const std::filesystem::path& path);

/// Atomic, and replaces any file. Throws FileError.
void saveSound(const SavedSound& sound, const std::filesystem::path& path);
/// Throws FileError if the file is unreadable, damaged or of a newer format.
SavedSound openSound(const std::filesystem::path& path);

} // namespace stemma
