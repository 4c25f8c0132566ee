#include "core/document/Graft.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Tracks.h"
#include "core/methods/tree/MergeList.h"

#include <cmath>
#include <format>
#include <numeric>

namespace stemma {
namespace {

constexpr int fewestAdded = 12;
constexpr double tiny = 1e-30;

AnalysisPtr analyseAlone(const Region& region, NodeId branch, int count, const Progress& progress)
{
    const Recording& excerpt = region.analysis->recording();
    Mix alone{std::vector<int>(region.tree().leafCount()), Matrix(1, 2)};
    alone.gains(0, 1) = 1;
    for (const NodeId leaf : region.tree().leaves(branch)) {
        alone.groupOfComponent[leaf] = 1;
    }
    const Tracks sound{
        1, excerpt.rateHz(), excerpt.channels(), {0, excerpt.length()}, [&](SampleRange range) {
            return region.renderer.render(range, alone);
        }};
    Settings settings = region.analysis->settings;
    settings.components.count = count;
    // The recording's number of sources is not the branch's.
    settings.cut.sources.reset();
    return analyse(sound.record(progress.part(0, 0.3)).front(), settings, progress.part(0.3, 1));
}

/// Of some old components, the one that is most like a new one in spectrum and in activation.
int likest(const Components& old, std::span<const NodeId> leaves, const Components& added,
           int component)
{
    const auto likeness = [&](NodeId leaf) {
        double product = 0;
        double square = tiny;
        for (Index frame = 0; frame < old.frames();
             frame += Range{0, old.frames()}.chunkCount(1000)) {
            const double activation = old.activations()(frame, leaf);
            product += activation * added.activations()(frame, component);
            square += activation * activation;
        }
        const auto spectrum = old.spectra().row(leaf);
        return product *
               std::transform_reduce(spectrum.begin(), spectrum.end(),
                                     added.spectra().row(component).begin(), 0.0) /
               std::sqrt(square * std::transform_reduce(spectrum.begin(), spectrum.end(),
                                                        spectrum.begin(), 0.0));
    };
    std::vector<double> likenesses(leaves.size());
    std::ranges::transform(leaves, likenesses.begin(), likeness);
    return leaves[std::ranges::max_element(likenesses) - likenesses.begin()];
}

/// The points of the segments that are not kept go to the added ones, which are as akin to the
/// kept ones as their origins were.
Segments joined(const Segments& old, const Segments& added, const std::vector<int>& origins)
{
    const Index count = std::ssize(origins);
    const Index kept = count - std::ssize(added.clusters);
    Segments all{old.bands, old.owners, {}, Matrix(count, count), old.likelyClusters};
    std::vector<Index> places(old.clusters.size(), -1);
    for (Index first = 0; first < count; ++first) {
        places[origins[first]] = first < kept ? first : -1;
        all.clusters.push_back(old.clusters[origins[first]]);
        for (Index second = 0; second < count; ++second) {
            all.affinities(first, second) = std::min(first, second) < kept
                                                ? old.affinities(origins[first], origins[second])
                                                : added.affinities(first - kept, second - kept);
        }
    }
    const auto join = [&](const Owners& point, const Owners& finer) {
        const Index first = places[point.first];
        const Index second = places[point.second];
        if (first < 0 && second < 0) {
            return Owners::of(kept + finer.first, kept + finer.second, finer.secondShare());
        }
        const Index heir = kept + (finer.secondShare() > 0.5F ? finer.second : finer.first);
        return Owners::of(first < 0 ? heir : first, second < 0 ? heir : second,
                          point.secondShare());
    };
    std::ranges::transform(old.owners.cells(), added.owners.cells(), all.owners.cells().begin(),
                           join);
    return all;
}

/// The kept components, and then the new ones, which weigh as much as those that they replace.
/// The origins are those of all.
Components joined(const Components& old, const std::vector<int>& origins, const Components& added,
                  double weight)
{
    const auto kept = std::span(origins).first(origins.size() - added.count());
    const Index count = std::ssize(kept) + added.count();
    Factors factors{Matrix(old.frames(), count), Matrix(count, old.bins())};
    std::vector<float> balances;
    const auto append = [&](const Components& from, int component, double gain) {
        const Index place = std::ssize(balances);
        std::ranges::copy(from.spectra().row(component), factors.bases.row(place).begin());
        for (Index frame = 0; frame < old.frames(); ++frame) {
            factors.activations(frame, place) =
                static_cast<float>(gain * from.activations()(frame, component));
        }
        balances.push_back(from.balances()[component]);
    };
    for (const int component : kept) {
        append(old, component, 1);
    }
    const double gain =
        weight * (sumOf(old.activations()) + tiny) / (sumOf(added.activations()) + tiny);
    for (int component = 0; component < added.count(); ++component) {
        append(added, component, gain);
    }
    return Components(std::move(factors), std::move(balances),
                      old.segments() == nullptr
                          ? nullptr
                          : std::make_shared<const Segments>(
                                joined(*old.segments(), *added.segments(), origins)));
}

/// The merges of both trees, with the scion's scaled to fit in the branch's place.
std::vector<Merge> joined(const Tree& stock, NodeId branch, const std::vector<int>& kept,
                          const Tree& scion)
{
    const Tree::Node& place = stock.node(branch);
    const double ceiling = place.parent == noNode ? 1 : stock.node(place.parent).height;
    const double top = place.isLeaf() ? ceiling / 2 : place.height;
    MergeList list(static_cast<int>(kept.size()) + scion.leafCount());

    std::vector<NodeId> ofScion(scion.root() + 1);
    std::ranges::iota(ofScion, static_cast<NodeId>(kept.size()));
    for (NodeId id = scion.leafCount(); id <= scion.root(); ++id) {
        ofScion[id] = list.merge(ofScion[scion.node(id).left], ofScion[scion.node(id).right],
                                 top * scion.relativeHeight(id));
    }

    std::vector<NodeId> ofStock(stock.root() + 1, noNode);
    for (int leaf = 0; leaf < std::ssize(kept); ++leaf) {
        ofStock[kept[leaf]] = leaf;
    }
    ofStock[branch] = ofScion.back();
    for (NodeId id = stock.leafCount(); id <= stock.root(); ++id) {
        const Tree::Node& node = stock.node(id);
        if (node.positions.intersection(place.positions) != node.positions) {
            ofStock[id] = list.merge(ofStock[node.left], ofStock[node.right], node.height);
        }
    }
    return list.sorted();
}

} // namespace

Graft graftOf(const RegionPtr& region, NodeId branch, const Progress& progress)
{
    const Tree& tree = region->tree();
    const auto leaves = tree.leaves(branch);
    const int added = std::min(std::max(fewestAdded, static_cast<int>(leaves.size())),
                               componentLimits.highest - tree.leafCount());
    if (added < 1) {
        throw SettingsError(
            std::format("a region can have at most {} components", componentLimits.highest));
    }
    const AnalysisPtr scion =
        analyseAlone(*region, branch, static_cast<int>(leaves.size()) + added, progress);

    std::vector<int> origins;
    for (int leaf = 0; leaf < tree.leafCount(); ++leaf) {
        if (!std::ranges::contains(leaves, leaf)) {
            origins.push_back(leaf);
        }
    }
    const std::vector<Merge> merges = joined(tree, branch, origins, scion->tree);
    std::vector<NodeId> newLeaves;
    for (int component = 0; component < scion->components().count(); ++component) {
        newLeaves.push_back(static_cast<NodeId>(origins.size()));
        origins.push_back(
            likest(region->analysis->components(), leaves, scion->components(), component));
    }
    Decomposition decomposition = *region->analysis->decomposition;
    decomposition.components =
        joined(decomposition.components, origins, scion->components(), tree.node(branch).weight);

    Analysis analysis{region->analysis->settings,
                      nullptr,
                      Tree(decomposition.components.weights(), merges),
                      {},
                      region->analysis->likelySources};
    analysis.settings.components.count = decomposition.components.count();
    analysis.decomposition = std::make_shared<const Decomposition>(std::move(decomposition));
    const NodeId top = analysis.tree.commonBranch(newLeaves);
    return {
        region,
        std::make_shared<const Region>(Region{
            region->area, region->offset, std::make_shared<const Analysis>(std::move(analysis))}),
        origins, top};
}

Document withGraft(const Document& document, const Graft& graft)
{
    const auto layer = std::ranges::find(document.layers(), graft.before, &Layer::region);
    if (layer == document.layers().end()) {
        return document;
    }
    const std::vector<int> owners = document.sourceIndexOfComponents();
    std::vector<Layer> layers = document.layers();
    std::vector<Source> sources = document.sources();
    std::ranges::for_each(sources, [](Source& source) { source.components.clear(); });
    int component = 0;
    for (Layer& each : layers) {
        const bool grafted = each.region == graft.before;
        each.region = grafted ? graft.after : each.region;
        each.clusters = grafted ? each.tree().clustersAt(each.cutHeight) : each.clusters;
        for (int leaf = 0; leaf < each.tree().leafCount(); ++leaf) {
            sources[owners[each.firstComponent + (grafted ? graft.origins[leaf] : leaf)]]
                .components.push_back(component++);
        }
    }
    return {document.recording(), layers, sources, document.hints()};
}

} // namespace stemma
