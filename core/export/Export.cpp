#include "core/export/Export.h"

#include "core/audio/AudioWriter.h"
#include "core/document/Names.h"
#include "core/export/OwnFiles.h"
#include "core/files/FileNames.h"

#include <cmath>
#include <deque>
#include <format>
#include <ranges>

namespace stemma {
namespace {

/// Writes the files at `result.gain` if they fit the format at that gain. Returns the gain that
/// they need.
double tryWriting(const Tracks& tracks, const Recording& recording, const ExportResult& result,
                  SampleFormat format, const Progress& progress)
{
    std::deque<AudioWriter> writers;
    for (const auto& path : result.paths) {
        writers.emplace_back(path, format, recording, tracks.range);
    }
    std::vector<double> gains(writers.size(), 1.0);
    const auto write = [&](int track, const AudioBlock& block) {
        gains[track] = std::min(gains[track], gainToFit(format, block.cells()));
        writers[track].write(block, result.gain);
    };
    tracks.stream(write, progress);

    const double needed = std::ranges::min(gains);
    if (needed >= result.gain) {
        std::ranges::for_each(writers, &AudioWriter::finish);
        std::ranges::for_each(writers, &AudioWriter::commit);
    }
    return needed;
}

} // namespace

std::vector<Output> stemOutputs(const Document& document)
{
    std::vector<Output> outputs;
    for (const Source& source : document.sources()) {
        if (source.holdsSound() || !source.style.name.empty()) {
            outputs.push_back(stemOutput(document, source.id));
        }
    }
    return outputs;
}

Output stemOutput(const Document& document, SourceId id)
{
    return {stemName(*document.source(id)), gainsOfOnly(document, {id})};
}

Output outputWithout(const Document& document, const std::set<SourceId>& ids)
{
    std::vector<std::string> names;
    std::ranges::transform(ids, std::back_inserter(names),
                           [&](SourceId id) { return stemName(*document.source(id)); });
    return {std::format("without {:s}", std::views::join_with(names, std::string_view(", "))),
            gainsWithout(document, ids)};
}

Output remixOutput(const Gains& gains)
{
    return {"remix", gains};
}

std::vector<std::string> namesOf(const std::vector<Output>& outputs)
{
    std::vector<std::string> names;
    std::ranges::transform(outputs, std::back_inserter(names), &Output::name);
    return names;
}

std::vector<std::string> idealNames(const std::vector<RecordingPtr>& references)
{
    std::vector<std::string> names;
    std::ranges::transform(references, std::back_inserter(names), [](const RecordingPtr& track) {
        return "ideal " + track->path().stem().string();
    });
    return names;
}

std::string gainWarning(double gain)
{
    return std::format("all stems are {:.3g} dB quieter, so that none clips",
                       -20 * std::log10(gain));
}

ExportResult exportTracks(Tracks tracks, const std::vector<std::string>& names,
                          const Recording& recording, const ExportOptions& options,
                          const Progress& progress)
{
    ExportResult result{pathsFor(names, options.folder, fileExtension(options.format)), 1};
    for (const auto& path : result.paths) {
        requireReplaceable(path, recording.path(), options.overwrite);
    }
    makeFolder(options.folder);
    tracks.range = options.range.value_or(tracks.range);
    if (const double needed = tryWriting(tracks, recording, result, options.format, progress);
        needed < 1) {
        result.gain = needed;
        tryWriting(tracks, recording, result, options.format, progress);
    }
    return result;
}

ExportResult exportOutputs(const Document& document, const std::vector<Output>& outputs,
                           const ExportOptions& options, const Progress& progress)
{
    std::vector<Gains> gains;
    std::ranges::transform(outputs, std::back_inserter(gains), &Output::gains);
    return exportTracks(tracksOf(document, gains), namesOf(outputs), *document.recording(), options,
                        progress);
}

std::vector<std::filesystem::path>
staleStems(const Document& document, const std::vector<Output>& stems, const ExportOptions& options)
{
    if (!std::ranges::is_permutation(namesOf(stems), namesOf(stemOutputs(document)))) {
        return {};
    }
    return OwnFiles(options.folder)
        .besides(pathsFor(namesOf(stems), options.folder, fileExtension(options.format)),
                 document.recording()->path());
}

ExportResult exportStems(const Document& document, const std::vector<Output>& stems,
                         const ExportOptions& options, const Progress& progress)
{
    removeAbandonedParts(options.folder);
    ExportResult result = exportOutputs(document, stems, options, progress);
    OwnFiles(options.folder)
        .update(result.paths,
                options.overwrite ? staleStems(document, stems, options) : OwnFiles::Paths());
    return result;
}

} // namespace stemma
