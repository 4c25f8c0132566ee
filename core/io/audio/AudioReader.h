#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

#include <array>

namespace stemma {

/// For file dialogs and folders only: a file that is asked for by name may be called anything.
inline constexpr std::array recordingExtensions{
    ".wav",  ".wave", ".bwf", ".rf64", ".w64",  ".amb", ".aif", ".aiff", ".aifc", ".caf",  ".au",
    ".flac", ".wv",   ".ape", ".mp3",  ".mp2",  ".ogg", ".oga", ".opus", ".m4a",  ".m4b",  ".aac",
    ".ac3",  ".amr",  ".wma", ".mka",  ".mp4",  ".m4v", ".mov", ".3gp",  ".mkv",  ".webm", ".ogv",
    ".avi",  ".wmv",  ".mpg", ".mts",  ".m2ts", ".mxf", ".ts",  ".qta",  ".qt",   ".flv",  ".mpeg",
    ".vob",  ".asf",  ".3g2", ".weba", ".eac3", ".dts", ".tta", ".dsf"};

bool isNamedLikeRecording(const std::filesystem::path& path);
/// By its name, so that a broken one gets reported; or else by a quick look at its content.
bool seemsToBeRecording(const std::filesystem::path& path);

/// Samples times channels, as the file's header has it; 0 if that does not say.
Index declaredValues(const std::filesystem::path& path);

/// The visible files in a folder that seem to be recordings, sorted. Throws FileError if the
/// folder cannot be read or has none.
std::vector<std::filesystem::path> recordingsIn(const std::filesystem::path& folder);

struct SoundTrack {
    int rateHz = 0;
    int channels = 0;
    std::string codec;
    std::string language; ///< "und" if the file does not say.
    std::string title;
    bool isUsual = false; ///< Whether it is read when none is chosen.
};

/// Those of a video, in order. Empty for any other file, and for one that cannot be read.
std::vector<SoundTrack> soundTracksOf(const std::filesystem::path& path);

/// Is called again and again with what has been read, and the length that the file claims.
using ReadingWatcher = std::function<void(const Recording& part, Index likelyLength)>;

/// Decodes a sound file, or the sound of a video, recognised by its content. What is wrong with one
/// that still holds sound becomes the recording's warnings. Sound tracks count from 1, and those
/// that are chosen lie side by side as channels. Throws FileError, or Cancelled.
std::shared_ptr<Recording> readRecording(const std::filesystem::path& path,
                                         const Progress& progress = {},
                                         const ReadingWatcher& watcher = {},
                                         const std::vector<int>& tracks = {});

/// What a file says of itself, with none of its samples. Throws FileError.
RecordingPtr readHeader(const std::filesystem::path& path);

/// A part of a file, as a recording of its own. It is empty if it lies past the file's end.
struct Cutting {
    RecordingPtr recording;
    Index offset = 0; ///< The file's sample with which it starts.
};

/// Reads the file once, and no more of it than it has to. Throws FileError, or Cancelled.
std::vector<Cutting> readCuttings(const std::filesystem::path& path,
                                  std::span<const SampleRange> parts,
                                  const Progress& progress = {});

} // namespace stemma
