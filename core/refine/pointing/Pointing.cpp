#include "core/refine/pointing/Pointing.h"

#include "core/methods/pointing/PointedDecomposition.h"
#include "core/refine/pointing/Searching.h"

#include <ranges>

namespace stemma {

namespace {

/// The parts of an area that one search each can cover.
std::vector<Area> analysedPartsOf(const Area& area, const Stack& stack)
{
    std::vector<Area> parts;
    for (const Step* step : stack) {
        if (!step->search && step->area().overlaps(area)) {
            const Area part = area.intersection(step->area());
            if (std::ranges::none_of(parts, [&](const Area& other) { return other.holds(part); })) {
                parts.push_back(part);
            }
        }
    }
    return parts;
}

Document withForms(const Document& document, SourceId id, const Area& area,
                   const std::vector<SavedSound>& forms)
{
    const Step* earlier = searchFor(document, id, area);
    if (earlier == nullptr || earlier->search.value().within != area) {
        // Nobody has pointed at what is muted, so a sound that was removed stays out.
        return withSearch(document, id, area, forms)
            .withChanged(document.freeStepId(), [&](Step& step) {
                for (const Source& source : document.sources()) {
                    if (source.style.muted && source.id != id) {
                        step.intake.sources.insert(source.id);
                    }
                }
            });
    }
    return document.withChanged(earlier->id, [&](Step& step) {
        step.analysed =
            regionOfSearch(*step.analysed, step.analysed->analysis->decomposition, forms);
        step.askAgain();
    });
}

} // namespace

const Step* hostOf(const Stack& stack, const Area& area)
{
    Stack hosts = stack;
    std::erase_if(hosts,
                  [&](const Step* step) { return step->search || !step->area().overlaps(area); });
    const auto missesSome = [&](const Step* step) { return !step->area().holds(area); };
    return hosts.empty() ? nullptr : *std::ranges::min_element(hosts, {}, missesSome);
}

const Step* searchFor(const Document& document, SourceId id, const Area& area)
{
    const Stack stack = document.stack();
    const auto found = std::ranges::find_last_if(stack, [&](const Step* step) {
        return step->search && !step->isRepair() && step->ownerOf(0) == id &&
               step->search->within.overlaps(area);
    });
    return found.empty() ? nullptr : found.front();
}

Document withSearch(const Document& document, SourceId id, const Area& area,
                    const std::vector<SavedSound>& sounds)
{
    const Step* host = hostOf(document.stack(), area);
    if (host == nullptr) {
        return document;
    }
    const auto nothing = std::make_shared<const PointedDecomposition>(
        host->decomposition().recording, host->decomposition().grid);
    return document.withAssigned({}, id).withStep(
        {.id = document.freeStepId(),
         .analysed = regionOfSearch(*host->analysed, nothing, sounds),
         .leaves = {{id, true}},
         .correction = {.isFollowed = false},
         .search = Search{area.intersection(host->area())}});
}

Document withSounds(const Document& document, const std::vector<SavedSound>& sounds,
                    const Area& area)
{
    std::vector<std::string> names;
    std::ranges::for_each(sounds, [&](const SavedSound& sound) { placeIn(names, sound.name); });
    Document next = document;
    for (const std::string& name : names) {
        auto known = next.knownSources() | std::views::values | std::views::drop(1);
        const auto named =
            std::ranges::find(known, name, [](const Source& source) { return source.style.name; });
        const SourceId id = named != known.end() ? (*named).id : next.freeId();
        std::vector<SavedSound> forms = sounds;
        std::erase_if(forms, [&](const SavedSound& sound) { return sound.name != name; });
        for (const Area& part : analysedPartsOf(area, document.stack())) {
            next = withForms(next, id, part, forms);
        }
        next = next.knownSources().contains(id) ? next.withFirstName(id, name) : next;
    }
    return next;
}

Document withAmount(const Document& document, StepId id, float amount)
{
    return document.withChanged(id, [=](Step& step) {
        step.analysed =
            regionOfSearch(*step.analysed, step.found().withAmount(amount), step.analysed->sounds);
    });
}

} // namespace stemma
