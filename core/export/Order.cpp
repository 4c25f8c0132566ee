#include "core/export/Order.h"

#include "core/document/Names.h"
#include "core/export/OwnFiles.h"
#include "core/files/AtomicFile.h"
#include "core/files/FileNames.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

std::set<SourceId> sourcesNamed(const Document& document, const std::vector<std::string>& names)
{
    std::set<SourceId> ids;
    for (const std::string& name : names) {
        ids.insert(sourceNamed(document, name));
    }
    return ids;
}

NamedEvents eventsOf(const Order& order, const Document& document, const Progress& progress)
{
    const std::set<SourceId> only = sourcesNamed(document, order.only);
    const std::set<SourceId> leftOut = sourcesNamed(document, order.without);
    const Recording& recording = *document.recording();
    const SampleRange range = order.options.range.value_or(SampleRange{0, recording.length()});
    NamedEvents events;
    for (const Event& event :
         scoringAtLeast(findEvents(document, progress), order.eventThreshold)) {
        if ((only.empty() || only.contains(event.source)) && !leftOut.contains(event.source) &&
            range.contains(std::llround(event.startSeconds * recording.rateHz()))) {
            events.push_back({stemName(*document.source(event.source)), event});
        }
    }
    return events;
}

void writeClips(const Order& order, const Document& document, Fulfilment& result,
                const Progress& progress)
{
    constexpr double marginSeconds = 0.1;
    const Recording& recording = *document.recording();
    std::vector<std::string> names;
    for (const auto& [name, event] : result.events) {
        // The time comes first, so that clips sort by it.
        names.push_back(std::format("{:09.3f}s {}", event.startSeconds, name));
    }
    ExportOptions options = order.options;
    options.folder /= clipFolderName;
    const auto paths = pathsFor(names, options.folder, "");
    OwnFiles::Paths clips;
    for (Index number = 0; number < std::ssize(paths); ++number) {
        const Event& event = result.events[number].event;
        options.range = SampleRange{0, recording.length()}.intersection(
            {std::llround((event.startSeconds - marginSeconds) * recording.rateHz()),
             std::llround((event.endSeconds + marginSeconds) * recording.rateHz())});
        const Output clip{paths[number].filename().string(), gainsOfOnly(document, {event.source})};
        clips.push_back(
            exportOutputs(document, {clip}, options, progress.step(number, std::ssize(paths)))
                .paths.front());
    }
    // The tables are replaced too, and would no longer list the earlier clips.
    OwnFiles own(options.folder);
    own.update(clips, own.besides(clips, recording.path()));
    result.paths.insert(result.paths.end(), clips.begin(), clips.end());
}

} // namespace

std::vector<Output> Order::outputsOf(const Document& document) const
{
    if (!without.empty()) {
        return {outputWithout(document, sourcesNamed(document, without))};
    }
    if (remix) {
        return {remixOutput(remixGains(document))};
    }
    std::vector<Output> chosen;
    chosen.reserve(only.size());
    for (const std::string& name : only) {
        chosen.push_back(stemOutput(document, sourceNamed(document, name)));
    }
    return chosen.empty() ? stemOutputs(document) : chosen;
}

Fulfilment fulfil(const Order& order, const Document& document, const Progress& progress)
{
    const Index steps =
        (order.stems ? 1 : 0) + (order.needsEvents() ? 1 : 0) + (order.clips ? 1 : 0);
    const ExportOptions& options = order.options;
    Fulfilment result;
    if (order.needsEvents()) {
        for (const char* name : eventTableNames) {
            requireReplaceable(options.folder / name, document.recording()->path(),
                               options.overwrite);
        }
    }
    if (std::error_code error;
        order.clips && !options.overwrite && exists(options.folder / clipFolderName, error)) {
        throw FileExists(options.folder / clipFolderName);
    }
    Index step = 0;
    if (order.stems) {
        const auto write = order.without.empty() && !order.remix ? exportStems : exportOutputs;
        result.stems =
            write(document, order.outputsOf(document), options, progress.step(step++, steps));
        result.paths = result.stems.paths;
    }
    if (!order.needsEvents()) {
        return result;
    }
    result.events = eventsOf(order, document, progress.step(step++, steps));
    if (order.clips) {
        writeClips(order, document, result, progress.step(step, steps));
    }
    makeFolder(options.folder);
    for (const auto& [name, text] : {std::pair{eventTableNames[0], audacityLabels(result.events)},
                                     {eventTableNames[1], ravenSelections(result.events)}}) {
        writeWhole(result.paths.emplace_back(options.folder / name), text);
    }
    return result;
}

} // namespace stemma
