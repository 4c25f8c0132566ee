#include "core/output/export/Export.h"

#include "core/document/Mixdown.h"
#include "core/document/Names.h"
#include "core/io/files/FileNames.h"
#include "core/output/export/OwnFiles.h"
#include "core/output/export/PendingFiles.h"

#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace stemma {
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
    return {"remix", gains, true};
}

std::vector<std::string> namesOf(const std::vector<Output>& outputs)
{
    return {std::from_range, outputs | std::views::transform(&Output::name)};
}

std::vector<std::string> idealNames(const std::vector<RecordingPtr>& references)
{
    const auto nameOf = [](const RecordingPtr& one) {
        return "ideal " + one->path().stem().string();
    };
    return {std::from_range, references | std::views::transform(nameOf)};
}

std::vector<std::filesystem::path> pathsOf(std::vector<std::string> names,
                                           const Recording& recording, const ExportOptions& options)
{
    for (std::string& name : names) {
        name.insert(0, options.namedAfterRecording ? recording.path().stem().string() + " " : "");
    }
    return pathsFor(names, options.folder, fileExtension(options.format));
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
    PendingFiles pending;
    const ExportResult result =
        pending.addTracks(std::move(tracks), names, recording, options, progress);
    pending.commit();
    return result;
}

Tracks tracksOfOutputs(const Document& document, const std::vector<Output>& outputs)
{
    if (outputs.size() == 1 && outputs.front().isMix) {
        return mixdownOf(document, outputs.front().gains);
    }
    return tracksOf(document, {std::from_range, outputs | std::views::transform(&Output::gains)});
}

ExportResult exportOutputs(const Document& document, const std::vector<Output>& outputs,
                           const ExportOptions& options, const Progress& progress)
{
    return exportTracks(tracksOfOutputs(document, outputs), namesOf(outputs), *document.recording(),
                        options, progress);
}

ExportResult exportRoomTone(const Document& document, const Gains& gains, double seconds,
                            ExportOptions options, const Progress& progress)
{
    const Recording& recording = *document.recording();
    const SampleRange among =
        std::exchange(options.range, {}).value_or(SampleRange{0, recording.length()});
    // It has no place in time, so it gets none of the recording's time stamps and markers.
    const Recording like(recording.rateHz(), recording.channels(), {recording.path()});
    return exportTracks(roomToneOf(document, gains, among,
                                   std::max<Index>(std::llround(seconds * recording.rateHz()), 1)),
                        {roomToneName}, like, options, progress);
}

std::vector<std::filesystem::path>
staleStems(const Document& document, const std::vector<Output>& stems, const ExportOptions& options)
{
    if (!options.overwrite ||
        !std::ranges::is_permutation(namesOf(stems), namesOf(stemOutputs(document)))) {
        return {};
    }
    return OwnFiles(options.folder)
        .besides(pathsOf(namesOf(stems), *document.recording(), options),
                 document.recording()->path());
}

ExportResult exportStems(const Document& document, const std::vector<Output>& stems,
                         const ExportOptions& options, const Progress& progress)
{
    ExportResult result = exportOutputs(document, stems, options, progress);
    OwnFiles(options.folder).update(result.paths, staleStems(document, stems, options));
    return result;
}

} // namespace stemma
