#include "core/output/export/Export.h"

#include "core/document/Names.h"
#include "core/io/files/FileNames.h"
#include "core/output/export/OwnFiles.h"
#include "core/output/export/PendingFiles.h"

#include <cmath>
#include <format>
#include <ranges>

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
    return {"remix", gains};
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
    return tracksOf(document, {std::from_range, outputs | std::views::transform(&Output::gains)});
}

ExportResult exportOutputs(const Document& document, const std::vector<Output>& outputs,
                           const ExportOptions& options, const Progress& progress)
{
    return exportTracks(tracksOfOutputs(document, outputs), namesOf(outputs), *document.recording(),
                        options, progress);
}

std::vector<std::filesystem::path>
staleStems(const Document& document, const std::vector<Output>& stems, const ExportOptions& options)
{
    if (!options.overwrite ||
        !std::ranges::is_permutation(namesOf(stems), namesOf(stemOutputs(document)))) {
        return {};
    }
    return OwnFiles(options.folder)
        .besides(pathsFor(namesOf(stems), options.folder, fileExtension(options.format)),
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
