#include "app/cli/SeparateCommand.h"

#include "app/cli/Terminal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <cmath>

namespace stemma::cli {
namespace {

struct Separation {
    Document document;
    ExportResult written;
};

Separation separate(const SeparateCommand& command)
{
    ProgressLine line;
    const RecordingPtr recording = line.read(command.input);
    // There is always a first stem, so the commonest refusal need not wait for the analysis.
    requireReplaceable(unnamedStemPath(1, command.output), command.input, command.output);
    const Document document(analyse(recording, command.settings, line.stage("Analysing")));
    return {document, exportStems(document, command.output, line.stage("Writing"))};
}

nlohmann::ordered_json describe(const Separation& separation, double seconds)
{
    const Document& document = separation.document;
    const Analysis& analysis = *document.analysis();
    auto stems = nlohmann::ordered_json::array();
    for (const Stem& stem : separation.written.stems) {
        const Source& source = *document.source(stem.source);
        stems.push_back({{"path", stem.path.string()},
                         {"share", document.weight(source)},
                         {"components", source.components}});
    }
    return {{"sources", stems.size()},
            {"threshold", document.cutHeight()},
            {"components", analysis.components().count()},
            {"iterations", analysis.settings.components.iterations},
            {"window", analysis.grid().windowSamples()},
            {"hop", analysis.grid().hopSamples()},
            {"divergence", analysis.decomposition->divergence},
            {"gain", separation.written.gain},
            {"stems", stems},
            {"warnings", analysis.recording().warnings()},
            {"seconds", {{"total", seconds}, {"nmf", analysis.decomposition->nmfSeconds}}}};
}

} // namespace

void SeparateCommand::run() const
{
    const auto began = std::chrono::steady_clock::now();
    const Separation separation = separate(*this);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;

    if (separation.written.gain < 1) {
        fmt::print(stderr,
                   "stemma-cli: warning: all stems are {:.3g} dB quieter, so that none clips\n",
                   -20 * std::log10(separation.written.gain));
    }
    if (json) {
        printJson(describe(separation, elapsed.count()));
        return;
    }
    for (const Stem& stem : separation.written.stems) {
        fmt::print("{}\n", stem.path.string());
    }
}

} // namespace stemma::cli
