#pragma once

#include "core/io/audio/AudioWriter.h"
#include "core/output/export/Export.h"

#include <list>
#include <set>

namespace stemma {

/// The files of one export. They wait, complete and closed, under hidden names, and are removed
/// unless commit() is reached. Throws FileError.
class PendingFiles {
public:
    /// For tracks that were made from `recording`. Runs on all threads. Also throws Cancelled.
    ExportResult addTracks(Tracks tracks, const std::vector<std::string>& names,
                           const Recording& recording, const ExportOptions& options,
                           const Progress& progress);
    void addText(const std::filesystem::path& path, std::string_view text);

    void commit();

private:
    void prepare(const std::filesystem::path& folder);
    /// Adds the files at `result.gain` if they fit the format at that gain. Returns the gain that
    /// they need.
    double tryAdding(const Tracks& tracks, const Recording& recording, const ExportResult& result,
                     SampleFormat format, const Progress& progress);

    std::set<std::filesystem::path> m_preparedFolders;
    std::list<AudioWriter> m_sounds;
    std::list<AtomicFile> m_texts;
};

} // namespace stemma
