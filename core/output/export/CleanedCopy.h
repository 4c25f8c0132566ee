#pragma once

#include "core/document/Remix.h"

namespace stemma {

/// With its dot, for the sound alone: the recording's own, unless that is compressed lossily.
std::string cleanedCopyExtension(const Recording& recording);
/// Those that a cleaned copy is usually given, the likeliest first. A video's own comes before
/// that.
std::vector<std::string> cleanedCopyExtensions(const Recording& recording);
/// Throws SettingsError if the name suits no cleaned copy of the recording.
void requireCleanedCopyName(const std::filesystem::path& path, const Recording& recording);

struct CleanedCopy {
    Index clippedSamples = 0;
    /// What a video's copy does not keep as it was, in words that follow its name.
    std::vector<std::string> warnings{};
};

/// Writes a Mixdown that can take the recording's place in an edit. An uncompressed file is copied
/// byte for byte, with all its metadata, and only the samples that differ are replaced, and any
/// loudness that was measured of them. FLAC stays FLAC at its depth, a video stays one if the name
/// says so, and anything else becomes a WAV. Nothing is rescaled. Throws FileError, or Cancelled.
CleanedCopy saveCleanedCopy(const Document& document, const Gains& gains,
                            const std::filesystem::path& path, bool overwrite,
                            const Progress& progress = {});

} // namespace stemma
