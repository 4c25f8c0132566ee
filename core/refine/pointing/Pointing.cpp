#include "core/refine/pointing/Pointing.h"

#include "core/methods/pointing/PointedDecomposition.h"
#include "core/refine/pointing/Searching.h"

#include <ranges>

namespace stemma {

const Step* hostOf(const Stack& stack, const Area& area)
{
    const auto found = std::ranges::find_if(
        stack, [&](const Step* step) { return !step->search && step->area().overlaps(area); });
    return found == stack.end() ? nullptr : *found;
}

const Step* searchFor(const Document& document, SourceId id)
{
    const Stack stack = document.stack();
    const auto found = std::ranges::find_last_if(stack, [=](const Step* step) {
        return step->search && !step->isExact() && step->ownerOf(0) == id;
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
         .search = Search{area}});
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
        const Step* earlier = searchFor(next, id);
        if (earlier != nullptr && earlier->search.value().within == area) {
            next = next.withChanged(earlier->id, [&](Step& step) {
                step.analysed =
                    regionOfSearch(*step.analysed, step.analysed->analysis->decomposition, forms);
                step.askAgain();
            });
        } else {
            next = withSearch(next, id, area, forms);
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
