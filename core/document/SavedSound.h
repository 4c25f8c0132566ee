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
    /// Of examples, and as many of counter-examples.
    static constexpr Index mostTakes = 32;
    /// A take may be longer than its limit in seconds, if it has no more samples than this.
    static constexpr Index samplesOfSlowTake = 400'000;

    /// One occurrence, with what sounds beside it.
    struct Take {
        int rateHz = 0;
        AudioBlock samples; ///< One channel.
        Area box;
        bool isAlone = false; ///< Whether all that is in the box is the sound.
        /// If nobody drew the box, it may hold the sound several times.
        bool isDrawn = true;
        int expansion = 1; ///< How many times slower than real time it plays.

        RecordingPtr recording() const;
        bool operator==(const Take&) const = default;
    };

    std::string name; ///< UTF-8. Its stem gets this name.
    std::vector<Take> takes{};
    /// All that a file of format 1 holds.
    std::optional<pointing::Spectra> spectra{};
    /// Sounds that were taken for it, and are not it.
    std::vector<Take> counterExamples{};

    bool operator==(const SavedSound&) const = default;
};

/// One for each name, with the takes of all that have it, as many as it can keep. A name is left
/// out if any of its sounds has only spectra.
std::vector<SavedSound> joinedByName(const std::vector<SavedSound>& sounds);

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
