#include "core/refine/pointing/Searching.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/pointing/Cutout.h"
#include "core/methods/pointing/Sweep.h"
#include "core/refine/pointing/Pointing.h"

#include <ranges>

namespace stemma {
namespace {

using pointing::Sought;

/// Each takes a pass of the large network.
constexpr Index mostExamples = 12;

/// The boxes of some hints in a region's samples, grouped where they follow each other closely, as
/// those of one stroke do.
std::vector<std::vector<Area>> gesturesOf(const Hints& hints, HintKind kind, const Region& region)
{
    std::vector<Area> boxes;
    for (const Hint& hint : hints) {
        if (hint.kind == kind && hint.touches(region.area)) {
            boxes.push_back({hint.samples.intersection(region.area.samples).shifted(-region.offset),
                             hint.lowHz,
                             hint.highHz,
                             {}});
        }
    }
    std::ranges::stable_sort(boxes, {}, [](const Area& box) { return box.samples.begin; });
    std::vector<std::vector<Area>> gestures;
    Index end = 0;
    for (const Area& box : boxes) {
        if (gestures.empty() || box.samples.begin > end + region.analysis->grid().rateHz() / 4) {
            gestures.emplace_back();
        }
        gestures.back().push_back(box);
        end = std::max(end, box.samples.end);
    }
    return gestures;
}

std::vector<pointing::Example> examplesOf(const SavedSound& sound, const Progress& progress)
{
    std::vector<pointing::Example> examples;
    for (const SavedSound::Take& take : thinned(sound.takes, mostExamples)) {
        progress.report(0);
        examples.push_back(
            pointing::exampleIn(*take.recording(), ComponentSettings().grid(take.rateHz),
                                {&take.box, 1}, take.isAlone, pointing::Judges::builtIn()));
        examples.back().place.reset();
    }
    if (sound.spectra) {
        examples.push_back({sound.spectra->distilled()});
    }
    return examples;
}

Sought soughtBy(const Step& step, const Region& host, const Progress& progress)
{
    const Analysis& analysis = *host.analysis;
    Sought sought{.examples = {}, .within = step.search->within};
    sought.within.samples = sought.within.samples.shifted(-host.offset);
    for (const HintKind kind : {HintKind::Mostly, HintKind::Alone, HintKind::Silent}) {
        const auto gestures = gesturesOf(step.correction.hints, kind, host);
        for (const std::vector<Area>& boxes : thinned(gestures, mostExamples)) {
            progress.report(0);
            pointing::Example example =
                pointing::exampleIn(analysis.recording(), analysis.grid(), boxes,
                                    kind == HintKind::Alone, pointing::Judges::builtIn());
            if (kind != HintKind::Silent) {
                sought.examples.push_back(std::move(example));
            } else if (example.fingerprint.rows() > 0) {
                sought.rivals = stacked(sought.rivals, example.fingerprint);
            }
        }
        if (kind != HintKind::Mostly) {
            (kind == HintKind::Alone ? sought.allIn : sought.noneIn)
                .append_range(gestures | std::views::join);
        }
    }
    for (const SavedSound& sound : step.analysed->sounds) {
        sought.examples.append_range(examplesOf(sound, progress));
    }
    if (step.decomposition().recording == analysis.decomposition->recording &&
        step.decomposition().grid == analysis.grid()) {
        sought.earlier = &step.found();
    }
    return sought;
}

/// The share of a component's energy that a search takes, in frames that are drawn by that energy.
float shareTaken(const Region& region, Index component, std::span<const float> course,
                 const Region& search)
{
    constexpr Index draws = 16;
    const Components& components = region.analysis->components();
    const FrameGrid& grid = region.analysis->grid();
    const FrameGrid& other = search.analysis->grid();
    const FrameRange frames = region.framesOf(region.area.samples);
    std::vector<double> sums{0};
    for (const double activation : course.subspan(frames.begin, frames.size())) {
        sums.push_back(sums.back() + activation * activation);
    }
    Matrix mask(1, other.bins());
    Matrix weights(1, other.bins());
    for (Index bin = 0; bin < grid.bins(); ++bin) {
        weights(0, std::min<Index>(bin * other.fftSize() / grid.fftSize(), other.bins() - 1)) +=
            std::pow(components.spectra()(component, bin), 2.0F);
    }
    weights = withUnitSum(std::move(weights));
    float share = 0;
    for (Index draw = 0; draw < draws; ++draw) {
        const double wanted = sums.back() * (static_cast<double>(draw) + 0.5) / draws;
        const Index frame =
            std::lower_bound(sums.begin() + 1, sums.end() - 1, wanted) - sums.begin();
        const double sample = region.sampleAt(frames.begin + frame - 1);
        if (search.reach().contains(std::llround(sample))) {
            search.analysis->decomposition->masks(search.frameAt(sample), std::array{0}, mask);
            share += dot(mask.cells(), weights.cells()) / draws;
        }
    }
    return share;
}

/// The components beneath that are mostly what a search has found. Those of a step that reaches
/// further are left, since nothing outside the search may change.
std::vector<int> displacedBy(const Region& search, const Area& within, const Stack& beneath)
{
    std::vector<int> displaced;
    for (const Step* step : beneath) {
        std::vector<float> shares(
            step->search || !within.holds(step->area()) ? 0 : step->leaves.size());
        // A few columns at a time, since an hour's activations lie far apart in memory.
        constexpr Index leavesPerTask = 16;
        const Range leaves{0, std::ssize(shares)};
        parallelFor(leaves.chunkCount(leavesPerTask), [&](Index task) {
            const Range some = leaves.chunk(task, leavesPerTask);
            const Matrix courses =
                transposed(step->decomposition().components.activations().columnsIn(some));
            for (const Index leaf : some.indices()) {
                shares[leaf] =
                    shareTaken(*step->region(), leaf, courses.row(leaf - some.begin), search);
            }
        });
        for (NodeId leaf = 0; leaf < std::ssize(shares); ++leaf) {
            if (shares[leaf] > 0.5F) {
                displaced.push_back(step->firstComponent() + leaf);
            }
        }
    }
    return displaced;
}

pointing::Cutout cutoutOf(const Step& step, const Region& host)
{
    using What = pointing::Cutout::What;
    const Aim aim = step.search.value().aim;
    const HintKind kind = step.isExact() ? HintKind::Exact : HintKind::Mostly;
    pointing::Cutout cutout{
        {}, aim == Aim::Remove ? What::Foreign : What::Meant, aim == Aim::KeepOnly};
    cutout.what = step.isExact() ? What::All : cutout.what;
    cutout.shape.append_range(gesturesOf(step.correction.hints, kind, host) | std::views::join);
    return cutout;
}

/// The section that holds most of a step's latest hint, if it has any.
std::optional<FrameRange> sectionAtHint(const Step& step, const Region& host,
                                        const std::vector<FrameRange>& sections)
{
    if (step.correction.hints.empty()) {
        return std::nullopt;
    }
    const FrameRange hinted = host.framesOf(step.correction.hints.back().samples);
    return std::ranges::max(sections, {},
                            [&](FrameRange frames) { return frames.intersection(hinted).size(); });
}

} // namespace

RegionPtr regionOfSearch(const Region& host, const DecompositionPtr& found,
                         const std::vector<SavedSound>& sounds)
{
    Settings settings = host.analysis->settings;
    settings.components.stems.clear();
    return std::make_shared<const Region>(
        Region{host.area, host.offset,
               std::make_shared<const Analysis>(
                   Analysis{settings, found, Tree(found->components.weights(), {})}),
               sounds, host.heard});
}

std::vector<Following> searchesFrom(const Document& document, const Step& first, Pace pace,
                                    const Progress& progress)
{
    const auto hostFor = [&](const Step* step) {
        return hostOf(document.stack(step->id), step->search->within);
    };
    const Step* helper = hostFor(&first);
    Stack steps = document.stack();
    std::erase_if(steps, [&](const Step* step) {
        return step != &first && (helper == nullptr || !step->search || step->isRepair() ||
                                  step->correction.isFollowed || hostFor(step) != helper);
    });
    // The analysis beneath may have been switched off or removed since.
    const Region host = helper != nullptr ? *helper->region()
                                          : Region{first.area(), first.analysed->offset,
                                                   analyse(first.decomposition().recording,
                                                           first.settings(), progress.part(0, 0))};

    if (first.isRepair()) {
        const pointing::Cutout cutout = cutoutOf(first, host);
        const Analysis& analysis = *host.analysis;
        const DecompositionPtr found = cutout.shape.empty()
                                           ? std::make_shared<const PointedDecomposition>(
                                                 analysis.decomposition->recording, analysis.grid())
                                           : pointing::cutOut(analysis, cutout, progress);
        return {{first, regionOfSearch(host, found, {})}};
    }

    std::vector<FrameRange> sections = pointing::sectionsOf(*host.analysis->decomposition);
    std::erase_if(sections, [&](FrameRange frames) {
        return std::ranges::all_of(steps, [&](const Step* step) {
            return host.framesOf(step->search->within.samples).intersection(frames).empty();
        });
    });
    const auto near = pace == Pace::NearFirst && !first.search->isDoneNear && sections.size() > 1
                          ? sectionAtHint(first, host, sections)
                          : std::nullopt;
    if (near) {
        sections = {*near};
        steps = {&first};
    }
    std::vector<Sought> sounds;
    for (const Step* step : steps) {
        sounds.push_back(soughtBy(*step, host, progress.part(0, 0)));
    }
    std::vector<Following> followings;
    for (const auto& [step, found] :
         std::views::zip(steps, pointing::sweep(*host.analysis, sounds, sections, progress))) {
        const RegionPtr region = regionOfSearch(host, found, step->analysed->sounds);
        // What was displaced could otherwise end up in a source that the search leaves alone.
        const bool displaces = step->intake.takesAll();
        followings.push_back(
            {.before = *step,
             .region = region,
             .displaced = displacedBy(*region, step->search.value().within,
                                      displaces ? document.stack(step->id) : Stack()),
             .isWhole = !near});
    }
    return followings;
}

} // namespace stemma
