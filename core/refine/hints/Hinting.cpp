#include "core/refine/hints/Hinting.h"

#include "core/base/Parallel.h"
#include "core/document/Edits.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Thinning.h"
#include "core/methods/pointing/PointedDecomposition.h"
#include "core/refine/hints/Regrouping.h"
#include "core/refine/pointing/Pointing.h"
#include "core/refine/pointing/Searching.h"

#include <cmath>

namespace stemma {
namespace {

/// The groups are positions in `sources`, which gets any that it lacks.
std::vector<Box> boxesOf(const Hints& hints, const Region& region, const Bands& bands,
                         std::vector<SourceId>& sources)
{
    const FrameGrid& grid = region.analysis->grid();
    const auto bandAt = [&](double hz) {
        Index band = 0;
        while (band < bands.count() &&
               static_cast<double>(bands.binsOf(band).begin) * grid.binWidthHz() < hz) {
            ++band;
        }
        return band;
    };
    std::vector<Box> boxes;
    for (const Hint& hint : hints) {
        if (hint.touches(region.area)) {
            const Index first =
                region.frameAt(static_cast<double>(hint.samples.begin) + grid.hopSamples() / 2.0);
            const Index last =
                region.frameAt(static_cast<double>(hint.samples.end) - grid.hopSamples() / 2.0);
            const Index low = std::min(bandAt(hint.lowHz), bands.count() - 1);
            boxes.push_back({placeIn(sources, hint.source),
                             hint.kind,
                             {first, std::max(first, last) + 1},
                             {low, std::max(low + 1, bandAt(hint.highHz))}});
        }
    }
    return boxes;
}

/// By the real masks and the real sound, since the masks already mend much that the model has
/// wrong.
float excessOf(const Box& box, const Region& region, const std::vector<int>& groups,
               const Bands& bands)
{
    constexpr Index mostFrames = 16;
    const double allowed = box.kind == HintKind::Mostly ? 0.05 : 0.001;
    const FrameGrid& grid = region.analysis->grid();
    std::vector<int> opposed(groups.size());
    std::ranges::transform(groups, opposed.begin(),
                           [&](int group) { return box.opposes(group) ? 1 : 0; });
    MagnitudeReader reader(region.analysis->recording(), grid);
    std::vector<float> magnitudes(grid.bins());
    Matrix masks(2, grid.bins());
    double wrong = 0;
    double all = 1e-30;
    for (Index frame = box.frames.begin; frame < box.frames.end;
         frame += box.frames.chunkCount(mostFrames)) {
        reader.read(frame, magnitudes);
        region.analysis->decomposition->masks(frame, opposed, masks);
        for (Index bin = bands.binsOf(box.bands.begin).begin;
             bin < bands.binsOf(box.bands.end - 1).end; ++bin) {
            wrong += std::pow(masks(1, bin) * magnitudes[bin], 2);
            all += std::pow(magnitudes[bin], 2);
        }
    }
    return static_cast<float>(wrong / all / allowed);
}

/// What the user has pinned stays, and so does what hints gave to a source that was pinned since.
bool isMovable(const Leaf& leaf, const Document& document)
{
    return !leaf.isPinned && leaf.pointed == 0 &&
           (leaf.hinted == 0 || !document.knownSources().at(leaf.hinted).pinned);
}

Following correctionOf(const Document& document, const Step& step, const Progress& progress)
{
    const Region& region = *step.analysed;
    const Analysis& analysis = *region.analysis;
    const Decomposition& decomposition = *analysis.decomposition;
    const Bands bands(decomposition.grid.bins(), analysis.settings.components.bandResolution);
    // What a search displaces is judged as it was before, since no hint can ask for it.
    Step plain = step;
    std::ranges::for_each(plain.leaves, [](Leaf& leaf) { leaf.pointed = 0; });
    Grouping grouping(plain);
    std::vector<Box> boxes = boxesOf(step.correction.hints, region, bands, grouping.sources);
    Following following{step};
    if (boxes.empty()) {
        return following;
    }

    std::vector<bool> movable;
    for (const Leaf& leaf : step.leaves) {
        movable.push_back(isMovable(leaf, document));
    }
    const Matrix affinities = analysis.allAffinities(progress.part(0, 0.1));
    const std::vector<int> groups =
        regroupForBoxes(decomposition, bands, analysis.tree, affinities, grouping.groupOfLeaf,
                        movable, boxes, progress.part(0.1, 0.2));
    for (NodeId leaf = 0; leaf < std::ssize(groups); ++leaf) {
        if (groups[leaf] != grouping.groupOfLeaf[leaf]) {
            following.moves[leaf] = grouping.sources[groups[leaf]];
        }
    }
    parallelFor(
        std::ssize(boxes),
        [&](Index box) { boxes[box].excess = excessOf(boxes[box], region, groups, bands); },
        progress.part(0.2, 0.3));
    if (std::ranges::max(boxes, {}, &Box::excess).excess > 1) {
        const DecompositionPtr refitted =
            decomposition.heldBack(boxes, bands, groups, progress.part(0.3, 1));
        following.region = refitted ? region.with(refitted) : nullptr;
    }
    return following;
}

/// The highest analysis that has most of a hint's time and handles its source, or else the highest.
const Step* correctedBy(const Hint& hint, Stack stack)
{
    std::erase_if(stack,
                  [&](const Step* step) { return step->search || !hint.touches(step->area()); });
    const auto rankOf = [&](const Step* step) {
        const bool hasMost =
            2 * step->area().samples.intersection(hint.samples).size() >= hint.samples.size();
        const bool hasSource = step->intake.takes(hint.source) ||
                               std::ranges::contains(Grouping(*step).sources, hint.source);
        return std::pair(hasMost && hasSource, step);
    };
    return stack.empty() ? nullptr : std::ranges::max(stack, {}, rankOf);
}

/// Whether most of the power of a step's model in a hint's box is that of the background's layer.
bool isOnBackground(const Hint& hint, const Step& step)
{
    constexpr Index mostFrames = 16;
    const Decomposition& decomposition = step.decomposition();
    std::vector<int> groups(step.leaves.size());
    std::ranges::transform(decomposition.layers(), groups.begin(),
                           [](Kind layer) { return layer == Kind::Background ? 1 : 0; });
    const Range bins = Range{std::lround(hint.lowHz / decomposition.grid.binWidthHz()),
                             std::lround(hint.highHz / decomposition.grid.binWidthHz()) + 1}
                           .intersection({0, decomposition.grid.bins()});
    Matrix models(2, decomposition.grid.bins());
    double lead = 0;
    for (const Index frame : thinned(step.region()->framesOf(hint.samples).indices(), mostFrames)) {
        decomposition.model(frame, groups, models);
        for (const Index bin : bins.indices()) {
            lead += std::pow(models(1, bin), 2) - std::pow(models(0, bin), 2);
        }
    }
    return lead > 0;
}

/// Whether a hint for a new source is better met by a search than by moving components. A method's
/// own clusters know more, such as a talker's pitch. And a noise print must not cost the voice, of
/// which a search for something that sounds everywhere would take a little.
bool needsSearch(const Hint& hint, const Step& step)
{
    return hint.kind != HintKind::Silent && methodOf(step.settings()).isFactorised &&
           (hint.kind != HintKind::Alone || !isOnBackground(hint, step));
}

/// The amount may have been changed while the search ran.
Document withFound(const Document& document, const Following& following, float amount)
{
    const Document next = document.withChanged(following.before.id, [&](Step& step) {
        step.analysed = following.region;
        step.correction.isFollowed = following.isWhole;
        step.search.value().displaced = following.displaced;
        step.search.value().isDoneNear = !following.isWhole;
    });
    return next.step(following.before.id)->found().amount() == amount
               ? next
               : withAmount(next, following.before.id, amount);
}

} // namespace

Document withHint(const Document& document, const Hint& hint)
{
    const auto add = [&](Step& step) {
        step.correction.hints.push_back(hint);
        step.correction.isOn = true;
        step.askAgain();
        step.holdForHints(hint.source);
    };
    const Step* corrected = correctedBy(hint, document.stack());
    const Area box{hint.samples, hint.lowHz, hint.highHz,
                   corrected != nullptr ? corrected->area().channels
                                        : Area::wholeOf(*document.recording()).channels};
    const bool isExact = hint.kind == HintKind::Exact;
    const Source* source = document.source(hint.source);
    const bool hasParts = source != nullptr && !plainComponentsOf(document, *source).empty();
    const Step* search = isExact ? nullptr : searchFor(document, hint.source, box);
    if (search != nullptr && (!hasParts || corrected == nullptr)) {
        return document.withChanged(search->id, add);
    }
    if (corrected == nullptr) {
        return document;
    }
    // The boxes of one shape come one after the other.
    if (const Step& top = *document.stack().back();
        isExact && top.isExact() && top.search && top.search->aim == Aim::Find &&
        top.ownerOf(0) == hint.source && top.search->within.holds(box)) {
        return document.withChanged(top.id, add);
    }
    if (!isExact && (hasParts || !needsSearch(hint, *corrected))) {
        const Document next = document.withChanged(corrected->id, add);
        return search != nullptr && hint.kind == HintKind::Silent
                   ? next.withChanged(search->id, add)
                   : next;
    }
    return withSearch(document, hint.source, hostOf(document.stack(), box)->area())
        .withChanged(document.freeStepId(), add);
}

Document withoutHints(const Document& document, const std::function<bool(const Hint&)>& goes)
{
    Document next = document;
    for (const Step* step : document.stack()) {
        Hints left = step->correction.hints;
        if (!step->correction.isOn || std::erase_if(left, goes) == 0) {
            continue;
        }
        if (step->search && step->analysed->sounds.empty() &&
            std::ranges::all_of(left,
                                [](const Hint& hint) { return hint.kind == HintKind::Silent; })) {
            next = next.withoutStep(step->id);
        } else {
            next = next.withChanged(step->id, [&](Step& erased) {
                erased.correction = {left};
                erased.askAgain();
                std::ranges::for_each(erased.leaves, [](Leaf& leaf) { leaf.hinted = 0; });
                std::ranges::for_each(left, std::bind_front(&Step::holdForHints, &erased),
                                      &Hint::source);
            });
        }
    }
    return next;
}

const Step* unfollowedIn(const Document& document)
{
    Stack stack = document.stack();
    std::erase_if(stack, [](const Step* step) {
        return !step->correction.isOn || step->correction.isFollowed;
    });
    const auto turnOf = [](const Step* step) {
        const std::optional<Search>& search = step->search;
        return std::pair(search.has_value(),
                         search && (search->isDoneNear || step->correction.hints.empty()));
    };
    return stack.empty() ? nullptr : *std::ranges::min_element(stack, {}, turnOf);
}

std::vector<Following> followingsOf(const Document& document, const Step& step, Pace pace,
                                    const Progress& progress)
{
    return step.search ? searchesFrom(document, step, pace, progress)
                       : std::vector{correctionOf(document, step, progress)};
}

Document withFollowing(const Document& document, const Following& following)
{
    const Step* step = document.step(following.before.id);
    if (step == nullptr || step->correction.hints != following.before.correction.hints) {
        return document;
    }
    if (step->search && step->search == following.before.search &&
        step->analysed->sounds == following.before.analysed->sounds) {
        return withFound(document, following, step->found().amount());
    }
    if (step->search || step->analysed != following.before.analysed) {
        return document;
    }
    return document.withChanged(step->id, [&](Step& followed) {
        followed.correction.refitted = following.region;
        followed.correction.isFollowed = true;
        for (const auto& [leaf, id] : following.moves) {
            if (isMovable(step->leaves[leaf], document)) {
                followed.holdForHints(id);
                followed.leaves[leaf].hinted = id;
            }
        }
    });
}

Document followHints(Document document, const Progress& progress)
{
    while (const Step* step = unfollowedIn(document)) {
        document = std::ranges::fold_left(followingsOf(document, *step, Pace::AllAtOnce, progress),
                                          document, withFollowing);
    }
    return document;
}

} // namespace stemma
