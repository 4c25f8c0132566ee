#pragma once

#include "core/audio/Recording.h"
#include "core/base/Progress.h"

#include <array>

namespace stemma {

/// For file dialogs and folders only: a file that is asked for by name may be called anything.
inline constexpr std::array recordingExtensions{".wav", ".bwf",  ".rf64", ".aif", ".aiff", ".aifc",
                                                ".caf", ".flac", ".ogg",  ".oga", ".opus"};

bool isNamedLikeRecording(const std::filesystem::path& path);

/// Samples times channels, as the file's header has it; 0 if that does not say.
Index declaredValues(const std::filesystem::path& path);

/// The visible files in a folder that are named like recordings, sorted. Throws FileError if the
/// folder cannot be read or has none.
std::vector<std::filesystem::path> recordingsIn(const std::filesystem::path& folder);

/// Decodes a WAV, AIFF, CAF, FLAC or Ogg file, recognised by its content. NaN and infinite samples
/// become silence, with a warning. Throws FileError rather than return part of a file unannounced.
std::shared_ptr<Recording> readRecording(const std::filesystem::path& path,
                                         const Progress& progress = {});

} // namespace stemma
