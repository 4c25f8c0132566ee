#pragma once

#include "core/dsp/Bands.h"
#include "core/io/files/Archive.h"
#include "core/methods/learned/Weights.h"

#include <filesystem>
#include <optional>
#include <string>

namespace stemma {

inline constexpr const char* soundExtension = ".sound";

/// What a sound is like, kept to look for it in other recordings.
struct SavedSound {
    static constexpr Index mostSpectra = 192;
    static constexpr int bandResolution = 96;

    std::string name; ///< UTF-8. Its stem gets this name.
    /// The band that it was boxed in. With no top, it may reach higher than its examples could.
    double lowHz = 0;
    std::optional<double> highHz;

    /// Of the transform that it was learned with.
    double binWidthHz = 0;
    Index bins = 0;
    /// The magnitudes of some of its frames, summed in bands(): one row each.
    Matrix spectra;

    /// Of the masks through which it was heard, if it was saved from a source.
    WeightIds weightIds{};

    Bands bands() const { return {bins, bandResolution}; }
    /// The spectra on another transform, as rows x `otherBins`.
    Matrix spectraIn(Index otherBins, double otherBinWidthHz) const;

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
