#pragma once

#include "core/document/Remix.h"
#include "core/io/audio/SampleFormat.h"

namespace stemma {

/// One file to make of a document.
struct Output {
    std::string name;
    Gains gains;
    /// Whether it is a Mixdown, with local gains and room tone. Such a one is written by itself.
    bool isMix = false;
};

/// One for every source that holds any sound or has a name, such as a saved sound that is absent.
/// They add up to the recording, whatever is muted.
std::vector<Output> stemOutputs(const Document& document);
Output stemOutput(const Document& document, SourceId id);
Output outputWithout(const Document& document, const std::set<SourceId>& ids);
Output remixOutput(const Gains& gains);

std::vector<std::string> namesOf(const std::vector<Output>& outputs);
Tracks tracksOfOutputs(const Document& document, const std::vector<Output>& outputs);
/// For the stems that an ideal mask gives.
std::vector<std::string> idealNames(const std::vector<RecordingPtr>& references);

struct ExportOptions {
    std::filesystem::path folder;
    SampleFormat format = SampleFormat::Float;
    bool overwrite = false;
    std::optional<SampleRange> range = {}; ///< By default the whole recording.
    /// Whether each sound file's name starts with the recording's.
    bool namedAfterRecording = false;
};

/// Where sound files of these names go.
std::vector<std::filesystem::path>
pathsOf(std::vector<std::string> names, const Recording& recording, const ExportOptions& options);

struct ExportResult {
    std::vector<std::filesystem::path> paths;
    /// Under 1 if an integer format would have clipped. All files share it, so they still add up.
    double gain = 1;
};

/// In words, for a gain under 1.
std::string gainWarning(double gain);

/// Writes tracks that were made from `recording`. No file appears until all are complete.
/// Runs on all threads. Throws FileError, or Cancelled.
ExportResult exportTracks(Tracks tracks, const std::vector<std::string>& names,
                          const Recording& recording, const ExportOptions& options,
                          const Progress& progress = {});

ExportResult exportOutputs(const Document& document, const std::vector<Output>& outputs,
                           const ExportOptions& options, const Progress& progress = {});

/// Writes so many seconds of roomToneOf() as one file. The options' range says where it is taken
/// from.
ExportResult exportRoomTone(const Document& document, const Gains& gains, double seconds,
                            ExportOptions options, const Progress& progress = {});
inline constexpr const char* roomToneName = "room tone";
inline constexpr double longestRoomToneSeconds = 4 * 3600;

/// The stems of earlier exports that would lie beside a full set of these, and spoil their sum.
/// None if these are only some of the document's stems, or if the options do not overwrite.
std::vector<std::filesystem::path> staleStems(const Document& document,
                                              const std::vector<Output>& stems,
                                              const ExportOptions& options);

/// Also lists the files as Stemma's own. If it may overwrite, it removes the stale ones.
ExportResult exportStems(const Document& document, const std::vector<Output>& stems,
                         const ExportOptions& options, const Progress& progress = {});

} // namespace stemma
