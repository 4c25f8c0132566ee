#include "app/cli/SeparateCommand.h"

#include "core/export/FileNames.h"

#include <nlohmann/json.hpp>

#include <chrono>

namespace stemma::cli {
namespace {

Area areaOf(const SeparateCommand& command, const Recording& recording)
{
    Area area = Area::wholeOf(recording);
    area.samples = command.time.of(recording);
    area.lowHz = command.lowHz.value_or(area.lowHz);
    area.highHz = command.highHz.value_or(area.highHz);
    if (!command.channels.empty()) {
        area.channels = command.channels;
        std::ranges::for_each(area.channels, [](int& channel) { --channel; });
    }
    return area;
}

nlohmann::ordered_json describe(const Document& document, const ExportResult& written,
                                double seconds)
{
    const Layer& layer = document.layers().front();
    const Analysis& analysis = *layer.region->analysis;
    nlohmann::ordered_json grouping;
    for (const Source& source : document.sources()) {
        grouping[stemName(source)] = source.components;
    }
    return {{"sources", layer.clusters},
            {"threshold", layer.cutHeight},
            {"components", analysis.components().count()},
            {"iterations", analysis.settings.components.iterations},
            {"window", analysis.grid().windowSamples()},
            {"hop", analysis.grid().hopSamples()},
            {"divergence", analysis.decomposition->divergence},
            {"grouping", grouping},
            {"stems", std::vector<std::string>(written.paths.begin(), written.paths.end())},
            {"gain", written.gain},
            {"warnings", document.recording()->warnings()},
            {"seconds", {{"total", seconds}, {"nmf", analysis.decomposition->nmfSeconds}}}};
}

} // namespace

void SeparateCommand::run() const
{
    const auto began = std::chrono::steady_clock::now();
    ProgressLine line;
    const RecordingPtr recording = line.read(input);
    delivery.check(input);
    // There is always a first stem, so the commonest refusal need not wait for the analysis.
    if (!delivery.options.folder.empty() && delivery.only.empty() && !delivery.without) {
        const ExportOptions& options = delivery.options;
        requireReplaceable(options.folder / (stemName({.id = 1}) + fileExtension(options.format)),
                           input, options.overwrite);
    }
    const Document document = Document(recording).withRegion(
        analyseRegion(recording, areaOf(*this, *recording), settings, line.stage("Analysing")));
    const Delivery::Written written = delivery.write(document, line);
    line.clear();

    if (json) {
        printJson(describe(
            document, written.stems,
            std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()));
    } else {
        printPaths(written.all);
    }
}

} // namespace stemma::cli
