#include "app/cli/SeparateCommand.h"

#include "app/cli/BatchCommand.h"
#include "core/document/Kinds.h"
#include "core/document/Names.h"
#include "core/io/audio/Stems.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Json.h"
#include "core/output/batch/Lookout.h"
#include "core/refine/hints/HintsFile.h"

#include <chrono>
#include <format>

namespace stemma::cli {
namespace {

Json describe(const Document& document, const Order& order, const Fulfilment& written,
              double seconds)
{
    const Step& step = document.steps().front();
    const Analysis& analysis = *step.region()->analysis;
    Json grouping;
    for (const Source& source : document.sources()) {
        grouping[stemName(source)] = source.components;
    }
    Json kinds = Json::array();
    const Document ordered = order.withItsSources(document);
    for (const Output& output :
         written.stems.paths.empty() ? std::vector<Output>() : order.outputsOf(ordered)) {
        const std::optional<Kind> kind = kindOfMix(ordered, output.gains);
        kinds.push_back(kind ? Json(kindNames.at(std::to_underlying(*kind))) : Json());
    }
    return {
        {"sources", step.sourceCount() + document.searchesBeside(step)},
        {"threshold", step.cutHeight},
        {"method", methodOf(analysis.settings).name},
        {"components", analysis.components().count()},
        {"iterations", analysis.settings.components.iterations},
        {"window", analysis.grid().windowSamples()},
        {"hop", analysis.grid().hopSamples()},
        {"divergence", analysis.decomposition->divergence},
        {"grouping", grouping},
        {"stems", std::vector<std::string>(written.stems.paths.begin(), written.stems.paths.end())},
        {"kinds", kinds},
        {"files", std::vector<std::string>(written.paths.begin(), written.paths.end())},
        {"gain", written.stems.gain},
        {"warnings", document.recording()->warnings()},
        {"seconds", {{"total", seconds}, {"nmf", analysis.decomposition->nmfSeconds}}}};
}

} // namespace

void SeparateCommand::run() const
{
    const std::filesystem::path& input = inputs.front();
    if (std::error_code error;
        subfolders || skipExisting || inputs.size() > 1 || is_directory(input, error)) {
        runBatch(*this);
        return;
    }
    const auto began = std::chrono::steady_clock::now();
    ProgressLine line;
    const RecordingPtr recording = line.read(input, tracks);
    outputs.check(*recording);
    if (!outputs.cleanedCopy.empty() && outputs.order.without.empty() &&
        outputs.order.gainsDb.empty()) {
        throw SettingsError("--cleaned-copy needs --without or --gain, to say what to change");
    }
    // There is always a first stem, so the commonest refusal need not wait for the analysis.
    if (const Order& order = outputs.order; !order.options.folder.empty() && order.stems &&
                                            order.isOfAllSources() && stems.empty() &&
                                            !outputs.roomToneSeconds) {
        const ExportOptions& options = order.options;
        requireReplaceable(pathsOf({stemName({.id = 1})}, *recording, options).front(), input,
                           options.overwrite);
    }
    const Lookout lookout(recipe.sounds);
    for (const std::string& obstacle : lookout.obstaclesIn(*recording)) {
        line.warn(std::format("{}: {}", input.string(), obstacle));
    }
    if (lookout.suffices(outputs.order) && !json && hints.empty() && outputs.project.empty() &&
        outputs.matrices.empty()) {
        const Fulfilment written = fulfil(outputs.order, recording,
                                          lookout.find(*recording, recipe.area.of(*recording),
                                                       line.stage("Searching"), outputs.order.only),
                                          line.stage("Writing"));
        line.clear();
        printPaths(written.paths);
        return;
    }
    const auto corrections =
        hints.empty() ? std::nullopt : std::optional(HintsFile(hints, *recording));
    Recipe own = recipe;
    if (!stems.empty()) {
        own.settings.components.stems = readStems(stems, *recording, line.stage("Reading"));
    }
    Document document = separate(recording, own, line.stage("Analysing"));
    if (corrections) {
        document = corrections->appliedTo(document, line.stage("Correcting"));
    }

    const Fulfilment written = outputs.write(document, line);
    line.clear();

    if (json) {
        printJson(describe(
            document, outputs.order, written,
            std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()));
    } else {
        printPaths(written.paths);
    }
}

} // namespace stemma::cli
