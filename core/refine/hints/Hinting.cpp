#include "core/refine/hints/Hinting.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/refine/hints/Reassignment.h"
#include "core/refine/hints/Refit.h"
#include "core/refine/hints/Regrouping.h"

#include <cmath>

namespace stemma {
namespace {

/// The groups are positions in the document's sources.
std::vector<Box> boxesOf(const Document& document, const Region& region, const Bands& bands)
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
    for (const Hint& hint : document.hints()) {
        if (hint.touches(region.area)) {
            const Index first =
                region.frameAt(static_cast<double>(hint.samples.begin) + grid.hopSamples() / 2.0);
            const Index last =
                region.frameAt(static_cast<double>(hint.samples.end) - grid.hopSamples() / 2.0);
            const Index low = std::min(bandAt(hint.lowHz), bands.count() - 1);
            boxes.push_back(
                {static_cast<int>(document.source(hint.source) - document.sources().data()),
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
    const double allowed = box.kind == Hint::Kind::Mostly ? 0.05 : 0.001;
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
        region.renderer.masks(frame, opposed, masks);
        for (Index bin = bands.binsOf(box.bands.begin).begin;
             bin < bands.binsOf(box.bands.end - 1).end; ++bin) {
            wrong += std::pow(masks(1, bin) * magnitudes[bin], 2);
            all += std::pow(magnitudes[bin], 2);
        }
    }
    return static_cast<float>(wrong / all / allowed);
}

/// Components that contradict the boxes less, in these groups.
Components mendedFor(const std::vector<Box>& boxes, const Components& components,
                     const Factors& inBands, const Bands& bands, const std::vector<int>& groups,
                     const Progress& progress)
{
    if (const Segments* segments = components.segments()) {
        return Components(
            {components.activations(), components.spectra()}, components.balances(),
            std::make_shared<const Segments>(reassignForBoxes(*segments, groups, boxes)));
    }
    Factors factors = refitForBoxes(inBands, groups, boxes, progress);
    return Components({std::move(factors.activations), bands.spread(factors.bases)},
                      components.balances());
}

RegionPtr withComponents(const RegionPtr& region, Components components, const Matrix& affinities)
{
    Decomposition decomposition = *region->analysis->decomposition;
    decomposition.components = std::move(components);
    Analysis analysis = *region->analysis;
    analysis.tree = Tree(decomposition.components.weights(), analysis.tree.merges());
    analysis.affinities = affinities;
    analysis.decomposition = std::make_shared<const Decomposition>(std::move(decomposition));
    return std::make_shared<const Region>(
        Region{.area = region->area,
               .offset = region->offset,
               .analysis = std::make_shared<const Analysis>(std::move(analysis)),
               .unhinted = region,
               .common = region->common});
}

} // namespace

Correction correctionOf(const Document& document, const Layer& layer, const Progress& progress)
{
    const RegionPtr start = layer.region->unhinted ? layer.region->unhinted : layer.region;
    const Analysis& analysis = *start->analysis;
    const Components& components = analysis.components();
    const Bands bands(components.bins(), analysis.settings.components.bandResolution);
    std::vector<Box> boxes = boxesOf(document, *start, bands);
    Correction correction{layer.region, start, {}};
    if (boxes.empty()) {
        return correction;
    }

    const Factors factors{components.activations(), bands.sum(components.spectra())};
    const std::vector<int> owners = document.sourceIndexOfComponents();
    std::vector<int> groups;
    std::vector<bool> movable;
    for (int leaf = 0; leaf < components.count(); ++leaf) {
        groups.push_back(owners[layer.firstComponent + leaf]);
        movable.push_back(document.isOpenToHints(document.sources()[groups.back()].id));
    }
    const Matrix affinities = analysis.affinities.rows() > 0
                                  ? analysis.affinities
                                  : affinitiesOf(*analysis.decomposition, progress.part(0, 0.1));
    const std::vector<int> regrouped =
        regroupForBoxes(factors, components.segments(), analysis.tree, affinities, groups, movable,
                        boxes, progress.part(0.1, 0.2));
    for (int leaf = 0; leaf < components.count(); ++leaf) {
        if (regrouped[leaf] != groups[leaf]) {
            correction.moves[document.sources()[regrouped[leaf]].id].push_back(leaf);
        }
    }
    parallelFor(
        std::ssize(boxes),
        [&](Index box) { boxes[box].excess = excessOf(boxes[box], *start, regrouped, bands); },
        progress.part(0.2, 0.3));
    if (std::ranges::max(boxes, {}, &Box::excess).excess > 1) {
        correction.after = withComponents(
            start, mendedFor(boxes, components, factors, bands, regrouped, progress.part(0.3, 1)),
            affinities);
    }
    return correction;
}

Document withCorrection(const Document& document, const Correction& correction)
{
    const auto layer = std::ranges::find(document.layers(), correction.before, &Layer::region);
    if (layer == document.layers().end()) {
        return document;
    }
    Document next = document.withRefitted(static_cast<int>(layer - document.layers().begin()),
                                          correction.after);
    const std::vector<int> owners = document.sourceIndexOfComponents();
    for (const auto& [id, leaves] : correction.moves) {
        std::vector<int> components = leaves;
        std::ranges::for_each(components,
                              [&](int& component) { component += layer->firstComponent; });
        std::erase_if(components, [&](int component) {
            return !document.isOpenToHints(document.sources()[owners[component]].id);
        });
        next = next.withMovedByHint(components, id);
    }
    return next;
}

} // namespace stemma
