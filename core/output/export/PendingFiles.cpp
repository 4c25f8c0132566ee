#include "core/output/export/PendingFiles.h"

#include "core/io/files/FileNames.h"

namespace stemma {

ExportResult PendingFiles::addTracks(Tracks tracks, const std::vector<std::string>& names,
                                     const Recording& recording, const ExportOptions& options,
                                     const Progress& progress)
{
    ExportResult result{pathsOf(names, recording, options), 1};
    for (const auto& path : result.paths) {
        requireReplaceable(path, recording.path(), options.overwrite);
    }
    prepare(options.folder);
    tracks.range = options.range.value_or(tracks.range);
    if (const double needed = tryAdding(tracks, recording, result, options.format, progress);
        needed < 1) {
        result.gain = needed;
        tryAdding(tracks, recording, result, options.format, progress);
    }
    return result;
}

void PendingFiles::addText(const std::filesystem::path& path, std::string_view text)
{
    prepare(path.parent_path());
    AtomicFile& file = m_texts.emplace_back(path);
    file.write(text);
    file.close();
}

void PendingFiles::commit()
{
    std::ranges::for_each(m_sounds, &AudioWriter::commit);
    std::ranges::for_each(m_texts, &AtomicFile::commit);
}

void PendingFiles::prepare(const std::filesystem::path& folder)
{
    makeFolder(folder);
    // Only before the first file, since a closed one that has waited long looks abandoned.
    if (m_preparedFolders.insert(std::filesystem::weakly_canonical(folder)).second) {
        removeAbandonedParts(folder);
    }
}

double PendingFiles::tryAdding(const Tracks& tracks, const Recording& recording,
                               const ExportResult& result, SampleFormat format,
                               const Progress& progress)
{
    // A process may have as few as 256 open, and a batch exports on every core.
    constexpr std::size_t mostOpenFiles = 8;
    std::list<AudioWriter> files;
    std::vector<AudioWriter*> writers;
    for (const auto& path : result.paths) {
        writers.push_back(&files.emplace_back(path, format, recording, tracks.range));
        if (writers.size() > mostOpenFiles) {
            writers.back()->closeBetweenWrites();
        }
    }
    std::vector<double> gains(writers.size(), 1.0);
    const auto write = [&](int track, const AudioBlock& block) {
        gains[track] = std::min(gains[track], gainToFit(format, block.cells()));
        writers[track]->write(block, result.gain);
    };
    tracks.stream(write, progress);

    const double needed = std::ranges::min(gains);
    if (needed >= result.gain) {
        std::ranges::for_each(files, &AudioWriter::finish);
        m_sounds.splice(m_sounds.end(), files);
    }
    return needed;
}

} // namespace stemma
