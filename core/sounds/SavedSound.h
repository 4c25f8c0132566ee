#pragma once

#include "core/document/Document.h"
#include "core/stft/Bands.h"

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

    Bands bands() const { return {bins, bandResolution}; }
    /// The spectra on another transform, as rows x `otherBins`.
    Matrix spectraIn(Index otherBins, double otherBinWidthHz) const;

    bool operator==(const SavedSound&) const = default;
};

/// A sound in a part of a recording.
struct Example {
    RecordingPtr recording;
    Area area;
};

// These three throw SettingsError if there is only silence to learn from, or Cancelled.

/// From recordings of the sound alone, at any rates and levels.
SavedSound learnSound(const std::string& name, const std::vector<RecordingPtr>& examples,
                      const Progress& progress = {});
/// From boxes around it. A steady background that goes on beside a box is taken out.
SavedSound learnSoundIn(const std::string& name, const std::vector<Example>& examples,
                        const Progress& progress = {});
/// From what a source holds of each region, and named as its stem is. The rest holds none.
SavedSound soundOf(const Document& document, SourceId id, const Progress& progress = {});

/// Atomic, and replaces any file. Throws FileError.
void saveSound(const SavedSound& sound, const std::filesystem::path& path);
/// A source without a name takes the file's, since "source-2" says nothing in another recording.
void saveSourceAsSound(const Document& document, SourceId id, const std::filesystem::path& path,
                       const Progress& progress = {});
/// Throws FileError if the file is unreadable, damaged or of a newer format.
SavedSound openSound(const std::filesystem::path& path);

} // namespace stemma
