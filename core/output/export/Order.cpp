#include "core/output/export/Order.h"

#include "core/document/Kinds.h"
#include "core/document/Names.h"
#include "core/io/files/FileNames.h"
#include "core/output/export/OwnFiles.h"
#include "core/output/export/PendingFiles.h"
#include "core/refine/calls/Isolation.h"

#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

std::set<SourceId> sourcesNamed(const Document& document, const std::vector<std::string>& names)
{
    std::set<SourceId> ids;
    for (const std::string& name : names) {
        ids.insert_range(sourcesCalled(document, name));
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
    for (const Event& event : findEvents(document, progress)) {
        if ((only.empty() || only.contains(event.source)) && !leftOut.contains(event.source) &&
            range.contains(std::llround(event.startSeconds * recording.rateHz()))) {
            events.push_back({stemName(*document.source(event.source)), event});
        }
    }
    return events;
}

OwnFiles::Paths addClips(PendingFiles& pending, ExportOptions options, const Document& document,
                         const NamedEvents& events, const Progress& progress)
{
    constexpr double marginSeconds = 0.1;
    const Recording& recording = *document.recording();
    std::vector<std::string> names;
    for (const NamedEvent& named : events) {
        // The time comes first, so that clips sort by it.
        names.push_back(std::format("{:09.3f}s {}", named.event.startSeconds, named.name));
    }
    options.folder /= clipFolderName;
    const auto paths = pathsFor(names, options.folder, "");
    OwnFiles::Paths clips;
    for (Index number = 0; number < std::ssize(paths); ++number) {
        const Event& event = events[number].event;
        options.range = SampleRange{0, recording.length()}.intersection(
            {std::llround((event.startSeconds - marginSeconds) * recording.rateHz()),
             std::llround((event.endSeconds + marginSeconds) * recording.rateHz())});
        clips.append_range(
            pending
                .addTracks(event.print
                               ? callAlone(document.recording(), event.areaIn(recording))
                               : tracksOf(document, {gainsOfOnly(document, {event.source})}),
                           {paths[number].filename().string()}, recording, options,
                           progress.step(number, std::ssize(paths)))
                .paths);
    }
    return clips;
}

/// So that the user need not wait for a refusal.
void requireEventsReplaceable(const Order& order, const Recording& recording)
{
    const ExportOptions& options = order.options;
    for (const char* name : eventTableNames) {
        requireReplaceable(options.folder / name, recording.path(), options.overwrite);
    }
    // An export that was cancelled leaves the folder empty.
    const std::filesystem::path clips = options.folder / clipFolderName;
    if (std::error_code error; order.clips && !options.overwrite && exists(clips, error) &&
                               !std::filesystem::is_empty(clips, error)) {
        throw FileExists(clips);
    }
}

/// `find` gives the events at any score.
Fulfilment fulfilWith(const Order& order, const Document& document,
                      const std::function<NamedEvents(const Progress&)>& find,
                      const Progress& progress)
{
    const Index steps =
        (order.stems ? 1 : 0) + (order.needsEvents() ? 1 : 0) + (order.clips ? 1 : 0);
    const ExportOptions& options = order.options;
    if (order.needsEvents()) {
        requireEventsReplaceable(order, *document.recording());
    }
    Fulfilment result;
    PendingFiles pending;
    Index step = 0;
    const std::vector<Output> outputs =
        order.stems ? order.outputsOf(document) : std::vector<Output>();
    if (order.stems) {
        result.stems =
            pending.addTracks(tracksOfOutputs(document, outputs), namesOf(outputs),
                              *document.recording(), options, progress.step(step++, steps));
        result.paths = result.stems.paths;
    }
    OwnFiles::Paths clips;
    if (order.needsEvents()) {
        result.events = result.finds = find(progress.step(step++, steps));
        std::erase_if(result.finds, [](const NamedEvent& named) { return !named.event.print; });
        std::erase_if(result.events, [&](const NamedEvent& named) {
            return named.event.score < order.eventThreshold;
        });
        const NamedEvents songs = joinedIntoSongs(result.events, order.songGapSeconds);
        if (order.clips) {
            clips = addClips(pending, options, document, songs, progress.step(step, steps));
            result.paths.append_range(clips);
        }
        for (const auto& [name, text] : {std::pair{eventTableNames[0], audacityLabels(songs)},
                                         {eventTableNames[1], ravenSelections(songs)}}) {
            pending.addText(result.paths.emplace_back(options.folder / name), text);
        }
    }
    pending.commit();

    if (order.stems && order.without.empty() && !order.remix) {
        OwnFiles(options.folder)
            .update(result.stems.paths, order.isOfAllSources()
                                            ? staleStems(document, outputs, options)
                                            : OwnFiles::Paths());
    }
    OwnFiles(options.folder / clipFolderName).update(clips, {});
    return result;
}

} // namespace

Document Order::withItsSources(Document document) const
{
    std::vector<std::string> names(std::from_range, gainsDb | std::views::keys);
    names.append_range(only);
    names.append_range(without);
    return std::ranges::contains(names, humName) && isKindName(document, std::string(humName))
               ? withHumApart(std::move(document))
               : document;
}

Gains Order::mixOf(const Document& document) const
{
    std::set<SourceId> leftOut = sourcesNamed(document, without);
    for (const Step* step : document.stack()) {
        // What was removed by hand never comes back unasked.
        if (!without.empty() && step->isRepair() &&
            document.source(step->ownerOf(0))->style.muted) {
            leftOut.insert(step->ownerOf(0));
        }
    }
    const Gains before = without.empty() ? remixGains(document) : gainsWithout(document, leftOut);
    Gains gains = before;
    // A kind's gain leaves what is muted, and gives way to that of any narrower name.
    for (const bool isKind : {true, false}) {
        for (const auto& [name, decibels] : gainsDb) {
            if (isKind != (isKindName(document, name) && name != humName)) {
                continue;
            }
            const std::set<SourceId> ids = sourcesCalled(document, name);
            for (auto&& [source, was, gain] : std::views::zip(document.sources(), before, gains)) {
                if (ids.contains(source.id) && !leftOut.contains(source.id) &&
                    (was > 0 || !isKind)) {
                    gain = std::pow(10.0F, decibels / 20);
                }
            }
        }
    }
    return gains;
}

std::vector<Output> Order::outputsOf(const Document& document) const
{
    if (!without.empty()) {
        Output left = outputWithout(document, sourcesNamed(document, without));
        if (std::ranges::any_of(without, std::bind_front(isKindName, document))) {
            left.name =
                std::format("without {:s}", std::views::join_with(without, std::string_view(", ")));
        }
        return {{left.name, gainsDb.empty() ? left.gains : mixOf(document)}};
    }
    if (remix) {
        return {remixOutput(mixOf(document))};
    }
    std::vector<Output> chosen;
    chosen.reserve(only.size());
    for (const std::string& name : only) {
        chosen.push_back(isKindName(document, name)
                             ? Output{name, gainsOfOnly(document, sourcesCalled(document, name))}
                             : stemOutput(document, sourceNamed(document, name)));
    }
    return chosen.empty() ? stemOutputs(document) : chosen;
}

Fulfilment fulfil(const Order& order, const Document& given, const Progress& progress)
{
    const Document document = order.withItsSources(given);
    return fulfilWith(order, document, std::bind_front(eventsOf, order, document), progress);
}

Fulfilment fulfil(const Order& order, const RecordingPtr& recording, NamedEvents finds,
                  const Progress& progress)
{
    return fulfilWith(
        order, Document(recording), [&](const Progress&) { return std::move(finds); }, progress);
}

} // namespace stemma
