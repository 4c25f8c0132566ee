#include "core/document/Edits.h"

#include <utility>

namespace stemma {
namespace {

/// Wherever an intake of that kind names one source, it then names the other too.
Document withAlike(Document document, SourceId id, SourceId other, bool onlyIfTaken)
{
    for (const Step& step : std::vector(document.steps())) {
        if (step.intake.sources.contains(id) && (step.intake.isOnly || !onlyIfTaken)) {
            document = document.withChanged(
                step.id, [other](Step& next) { next.intake.sources.insert(other); });
        }
    }
    return document;
}

} // namespace

Document splitOff(const Document& document, SourceId id, std::span<const int> components)
{
    const SourceId added = document.freeId();
    const SourceStyle& style = document.source(id)->style;
    return withAlike(document.withAssigned(components, added).withStyle(added, style.unnamed()), id,
                     added, false);
}

Document withLocalGain(const Document& document, SourceId id, const LocalGain& gain)
{
    SourceStyle style = document.source(id)->style;
    for (LocalGain old : std::exchange(style.localGains, {})) {
        if (const SampleRange both = old.samples.intersection(gain.samples); !both.empty()) {
            LocalGain& others = style.localGains.emplace_back(both, old.channels, old.gainDb);
            std::erase_if(others.channels, std::bind_front(std::ranges::contains, gain.channels));
            style.localGains.push_back(
                {{old.samples.begin, gain.samples.begin}, old.channels, old.gainDb});
            old.samples.begin = gain.samples.end;
        }
        style.localGains.push_back(old);
    }
    style.localGains.push_back(gain);
    std::erase_if(style.localGains, [](const LocalGain& each) {
        return each.samples.empty() || each.channels.empty() || each.gainDb == 0;
    });
    return document.withStyle(id, style);
}

NodeId commonBranch(const Step& step, std::span<const int> components)
{
    std::vector<NodeId> leaves(components.size());
    std::ranges::transform(components, leaves.begin(),
                           [&](int component) { return component - step.firstComponent(); });
    return step.tree().commonBranch(leaves);
}

NodeId branchOwning(const Document& document, int component)
{
    const Step& step = document.stepOf(component);
    const auto isAlike = [&](NodeId leaf) {
        return step.ownerOf(leaf) == document.ownerOf(component);
    };
    NodeId branch = component - step.firstComponent();
    while (branch != step.tree().root() &&
           std::ranges::all_of(step.tree().leaves(step.tree().node(branch).parent), isAlike)) {
        branch = step.tree().node(branch).parent;
    }
    return branch;
}

std::vector<int> plainComponentsOf(const Document& document, const Source& source)
{
    std::vector<int> plain = source.components;
    std::erase_if(plain, [&](int component) {
        const Step& step = document.stepOf(component);
        return step.search || step.leaves[component - step.firstComponent()].pointed != 0;
    });
    return plain;
}

Document split(const Document& document, SourceId id)
{
    const std::vector<int> all = plainComponentsOf(document, *document.source(id));
    if (all.size() < 2) {
        return document;
    }
    const Step& step = document.stepOf(all.back());
    const NodeId side = all.front() < step.firstComponent()
                            ? step.tree().root()
                            : step.tree().node(commonBranch(step, all)).right;
    const std::vector<int> under = step.componentsUnder(side);
    std::vector<int> leaving;
    std::vector<int> staying;
    std::ranges::set_intersection(all, under, std::back_inserter(leaving));
    std::ranges::set_difference(all, under, std::back_inserter(staying));
    return splitOff(document.withAssigned({}, id), id,
                    document.weight(leaving) > document.weight(staying) ? staying : leaving);
}

Document merge(const Document& document, const std::set<SourceId>& ids)
{
    std::set<SourceId> merged = ids;
    merged.erase(restId);
    if (merged.size() < 2) {
        return document;
    }
    const auto named = std::ranges::find_if(
        merged, [&](SourceId id) { return !document.source(id)->style.name.empty(); });
    const SourceId target = named == merged.end() ? *merged.begin() : *named;
    merged.erase(target);
    Document next = document;
    std::vector<int> components;
    for (const SourceId id : merged) {
        components.append_range(document.source(id)->components);
        for (const Step& step : document.steps()) {
            if (step.search && !step.isOn && step.ownerOf(0) == id) {
                components.push_back(step.firstComponent());
            }
        }
        // A step that takes the source apart has to go on finding its sound.
        const auto isTakenApart = [&](const Step& step) {
            return step.intake.isOnly &&
                   std::ranges::any_of(document.stack(step.id), [&](const Step* lower) {
                       return std::ranges::any_of(
                           document.source(id)->components,
                           std::bind_front(&Range::contains, lower->components()));
                   });
        };
        next = std::ranges::any_of(document.steps(), isTakenApart)
                   ? withAlike(next, id, target, true)
                   : next;
    }
    next = next.withAssigned(components, target);
    for (const SourceId id : merged) {
        next = next.source(id) != nullptr ? next.withDissolved(id) : next;
    }
    return next;
}

} // namespace stemma
