#include "core/refine/Placing.h"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// A frame that stands for `weight` frames.
struct Moment {
    Index frame;
    double weight;
};

/// Frames drawn so that every component has the same share of them, however briefly it sounds.
std::vector<Moment> momentsIn(const Components& components, FrameRange frames)
{
    std::vector<double> densities;
    for (const Index frame : frames.indices()) {
        const auto row = components.activations().row(frame);
        densities.push_back(std::transform_reduce(row.begin(), row.end(),
                                                  components.weights().begin(), 1e-30, std::plus(),
                                                  std::divides()));
    }
    const double spacing =
        std::reduce(densities.begin(), densities.end()) / std::max(300, 4 * components.count());
    std::vector<Moment> moments;
    double passed = spacing / 2;
    for (const auto [number, density] : std::views::enumerate(densities)) {
        passed += std::min(density, spacing);
        if (passed >= spacing) {
            passed -= spacing;
            moments.push_back({frames.begin + number, std::max(spacing / density, 1.0)});
        }
    }
    return moments;
}

using Masks = std::map<SourceId, std::vector<float>>;

/// Shares out, as a step does, what it takes of the sources' masks at one moment.
void applyTo(Masks& masks, const Step& step, double sample, const FrameGrid& grid)
{
    const Grouping grouping(step);
    const Decomposition& decomposition = step.decomposition();
    Matrix own(std::ssize(grouping.sources), decomposition.grid.bins());
    grouping.masks(step, step.region()->frameAt(sample), own);
    const Range band = Range{std::llround(step.area().lowHz / grid.binWidthHz()),
                             std::llround(step.area().highHz / grid.binWidthHz()) + 1}
                           .intersection({0, grid.bins()});
    const auto ownAt = [&](Index group, Index bin) {
        return own(group, std::min(bin * decomposition.grid.fftSize() / grid.fftSize(),
                                   own.columns() - 1));
    };
    std::vector<float> taken(grid.bins());
    for (auto& [id, mask] : masks) {
        for (Index bin = band.begin; bin < band.end && step.intake.takes(id); ++bin) {
            taken[bin] += mask[bin];
            mask[bin] *= step.search ? 1 - ownAt(0, bin) : 0;
        }
    }
    for (const auto [group, id] : std::views::enumerate(grouping.sources)) {
        std::vector<float>& mask = masks.try_emplace(id, grid.bins()).first->second;
        for (Index bin = band.begin; bin < band.end; ++bin) {
            mask[bin] += taken[bin] * ownAt(group, bin);
        }
    }
}

/// For each of a region's components, how much of its sound each source has in a stack of steps.
/// The rest has what no step takes.
std::vector<std::map<SourceId, double>> sharesIn(const Stack& stack, const Region& region)
{
    const Decomposition& decomposition = *region.analysis->decomposition;
    const FrameGrid& grid = decomposition.grid;
    std::vector<std::map<SourceId, double>> shares(decomposition.components.count());
    Stack met = stack;
    std::erase_if(met, [&](const Step* step) { return !step->area().overlaps(region.area); });
    if (met.empty()) {
        return shares;
    }
    for (const auto [frame, weight] :
         momentsIn(decomposition.components, region.framesOf(region.area.samples))) {
        const double sample = region.sampleAt(frame);
        Masks masks{{restId, std::vector(grid.bins(), 1.0F)}};
        for (const Step* step : met) {
            if (step->area().samples.widened(grid.windowSamples()).contains(std::llround(sample))) {
                applyTo(masks, *step, sample, grid);
            }
        }
        for (const auto& [id, mask] : masks) {
            for (auto&& [each, sum] :
                 std::views::zip(shares, decomposition.sumsUnder(frame, mask, 0))) {
                each[id] += weight * sum;
            }
        }
    }
    return shares;
}

/// The source that has most.
SourceId largestIn(const std::map<SourceId, double>& shares)
{
    return shares.empty() ? restId : std::ranges::max_element(shares, {}, [](const auto& share) {
                                         return share.second;
                                     })->first;
}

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
    std::ranges::for_each(earlier.leaves, [](Leaf& leaf) { leaf.pointed = 0; });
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

/// A source with no name that is just one of another separator's stems is called as its file is.
Document withStemNames(Document document, StepId id)
{
    const Step step = *document.step(id);
    const std::vector<RecordingPtr>& stems = step.settings().components.stems;
    std::map<SourceId, std::set<int>> held;
    std::map<int, std::set<SourceId>> holders;
    for (NodeId leaf = 0; !stems.empty() && leaf < std::ssize(step.leaves); ++leaf) {
        held[step.ownerOf(leaf)].insert(step.decomposition().families()[leaf]);
        holders[step.decomposition().families()[leaf]].insert(step.ownerOf(leaf));
    }
    for (const auto& [source, families] : held) {
        const int family = *families.begin();
        if (families.size() == 1 && holders[family].size() == 1 &&
            document.knownSources().at(source).style.name.empty()) {
            document = document.withFirstName(source, family < std::ssize(stems)
                                                          ? stems[family]->path().stem().string()
                                                          : "leftover");
        }
    }
    return document;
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

    const std::optional<double> threshold = step.settings().cut.threshold;
    const int likely = std::max(step.likelySourceCount(), intake.isOnly ? 2 : 1);
    threshold ? step.cutAt(*threshold) : step.cutInto(count.value_or(likely));
    return withStemNames(document.withStep(step), step.id);
}

} // namespace stemma
