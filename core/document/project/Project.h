#pragma once

#include "core/document/Document.h"

// A project holds results, not a recipe: it opens without analysing, and exports the same samples.
// docs/files.md describes the format.
namespace stemma {

constexpr const char* projectExtension = ".stemma";

/// The project is sound, but its recording has moved or changed.
class RecordingNeeded : public FileError {
public:
    using FileError::FileError;
};

/// Atomic. Throws FileError, and never replaces the recording.
void saveProject(const Document& document, const std::filesystem::path& path);

/// The file name of a project's recording, or the project's own if it cannot be read.
std::filesystem::path recordingNameIn(const std::filesystem::path& path);

/// If `recording` is given, it stands in for the one that the project names. Its shape must be the
/// same; if its samples are not, it carries a warning. Throws FileError, or Cancelled.
Document openProject(const std::filesystem::path& path, const std::filesystem::path& recording = {},
                     const Progress& progress = {});

} // namespace stemma
