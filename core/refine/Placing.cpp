#include "core/refine/Placing.h"

#include "core/refine/Inheritance.h"

#include <ranges>

namespace stemma {
namespace {

/// Each component goes to the source that held most of its sound before, if that was pinned, was
/// hinted or is in other steps too. A kept sound's own components go to its source.
void inherit(Step& step, Step earlier, const Document& document, std::span<const KeptSound> kept)
{
    std::set<SourceId> lasting;
    for (const Step& other : document.steps()) {
        lasting.insert_range(other.id != step.id ? Grouping(other).sources
                                                 : std::vector<SourceId>());
    }
    std::map<SourceId, Leaf> heirs;
    earlier.correction.isOn = true;
    for (NodeId leaf = 0; leaf < std::ssize(earlier.leaves); ++leaf) {
        const Leaf& was = earlier.leaves[leaf];
        const SourceId id = earlier.ownerOf(leaf);
        if (earlier.holderOf(leaf) != 0 || lasting.contains(id)) {
            Leaf& heir = heirs[id];
            heir = {id, heir.isPinned || was.isPinned, was.hinted != 0 ? id : heir.hinted};
        }
        earlier.leaves[leaf] = {heirs.contains(id) ? id : 0, true};
    }
    // A kept sound has components of its own, so its source has no claim on others.
    for (const KeptSound& sound : kept) {
        std::ranges::for_each(sound.leaves, [&](NodeId leaf) { earlier.leaves[leaf].source = 0; });
    }
    earlier.intake = {};
    const auto shares = sharesIn(heirs.empty() ? Stack() : Stack{&earlier}, *step.analysed);
    std::ranges::transform(shares, step.leaves.begin(),
                           [&](const auto& each) { return heirs[largestIn(each)]; });
    auto leaf = step.leaves.end() - componentCountOf(kept);
    for (const KeptSound& sound : kept) {
        leaf = std::fill_n(leaf, sound.seeds.size(), heirs[sound.source]);
    }
}

/// Pins each finding to the source of its name, or to a new one from `firstNew` on. That source
/// then has no other part of what was searched.
std::map<SourceId, std::string> pinFindings(Step& step, const Separation& separation,
                                            const Document& document, SourceId firstNew)
{
    std::map<SourceId, std::string> names;
    const auto searched =
        std::span(step.leaves).first(step.leaves.size() - componentCountOf(separation.kept));
    for (const auto& [name, found] : separation.findings) {
        auto known = document.knownSources() | std::views::values | std::views::drop(1);
        const auto named =
            std::ranges::find(known, name, [](const Source& source) { return source.style.name; });
        const SourceId id = named != known.end() ? (*named).id : firstNew++;
        names[id] = name;
        for (Leaf& leaf : searched) {
            // A search leaves all that it does not find where it was.
            if (leaf.source == id || (!leaf.isPinned && leaf.origin != restId)) {
                leaf = {leaf.origin, leaf.origin != restId, 0, leaf.origin};
            }
        }
        std::ranges::for_each(
            found, [&](NodeId leaf) { searched[leaf] = {id, true, 0, searched[leaf].origin}; });
    }
    return names;
}

} // namespace

Document place(const Document& document, const Separation& separation, const Intake& intake)
{
    const Step* earlier =
        separation.request.redone ? document.step(*separation.request.redone) : nullptr;
    if (earlier != nullptr && earlier->analysed == separation.region) {
        return document.withChanged(earlier->id, [](Step& step) { step.isOn = true; });
    }
    Step step{earlier != nullptr ? earlier->id : document.freeStepId(), separation.region, intake};
    std::optional<int> count = step.settings().cut.sources;
    if (earlier != nullptr) {
        step.isBeside = earlier->isBeside;
        step.correction = {earlier->correction.hints, earlier->correction.isOn, false};
        if (earlier->analysed->analysis->decomposition == step.analysed->analysis->decomposition) {
            step.leaves = earlier->leaves;
            count = count.value_or(earlier->sourceCount());
        } else {
            inherit(step, *earlier, document, separation.kept);
        }
    }
    const Document spliced = document.withStep(step);
    for (auto&& [leaf, shares] :
         std::views::zip(step.leaves, sharesIn(spliced.stack(step.id), *step.analysed))) {
        std::erase_if(shares, [&](const auto& share) { return !intake.takes(share.first); });
        leaf.origin = largestIn(shares);
        leaf.source = leaf.source != 0 ? leaf.source : leaf.origin;
    }

    const auto cut = [&](Step& uncut) {
        const std::optional<double> threshold = uncut.settings().cut.threshold;
        const int likely = std::max(uncut.likelySourceCount(), intake.isOnly ? 2 : 1);
        threshold ? uncut.cutAt(*threshold) : uncut.cutInto(count.value_or(likely));
    };
    // The sounds that were found get the ids after those of the unnamed sources.
    const SourceId highest = document.knownSources().rbegin()->first;
    Step trial = step;
    pinFindings(trial, separation, document, highest + 1);
    cut(trial);
    const auto names =
        pinFindings(step, separation, document,
                    highest + 1 + static_cast<int>(trial.freeClusters(trial.clusters).size()));
    cut(step);

    Document next = document.withStep(step);
    for (const auto& [id, name] : names) {
        next = next.withStyle(id, document.knownSources().contains(id)
                                      ? document.knownSources().at(id).style
                                      : SourceStyle{name});
    }
    return next;
}

} // namespace stemma
