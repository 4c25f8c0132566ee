#include "core/document/Inheritance.h"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// Each new component's sound, by the pinned source that had it, or by 0.
using Shares = std::vector<std::map<SourceId, double>>;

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

/// Lays the new components over the earlier masks, at some moments that both regions cover.
void addShares(const Region& region, const Layer& earlier, std::span<const SourceId> pinOfLeaf,
               Shares& shares)
{
    std::vector<SourceId> ids(pinOfLeaf.begin(), pinOfLeaf.end());
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    std::vector<int> groups;
    for (const SourceId id : pinOfLeaf) {
        groups.push_back(static_cast<int>(std::ranges::find(ids, id) - ids.begin()));
    }

    const FrameGrid& grid = region.analysis->grid();
    const FrameGrid& earlierGrid = earlier.region->analysis->grid();
    const Components& components = region.analysis->components();
    const SampleRange both = region.area.samples.intersection(earlier.region->area.samples);
    const FrameRange frames{region.frameAt(static_cast<double>(both.begin)),
                            region.frameAt(static_cast<double>(both.end - 1)) + 1};
    Matrix masks(std::ssize(ids), earlierGrid.bins());
    std::vector<float> mask(components.bins());
    for (const auto [frame, weight] : momentsIn(components, frames)) {
        const double sample =
            static_cast<double>(region.offset) + grid.centreSeconds(frame) * grid.rateHz();
        earlier.region->renderer.masks(earlier.region->frameAt(sample), groups, masks);
        for (Index group = 0; group < masks.rows(); ++group) {
            for (Index bin = 0; bin < components.bins(); ++bin) {
                mask[bin] = masks(group, std::min(bin * earlierGrid.fftSize() / grid.fftSize(),
                                                  masks.columns() - 1));
            }
            const std::vector<float> sums = components.sumsUnder(frame, mask);
            for (int component = 0; component < components.count(); ++component) {
                shares[component][ids[group]] += weight * sums[component];
            }
        }
    }
}

} // namespace

std::vector<SourceId> inheritIds(const std::vector<std::vector<int>>& clusters,
                                 const std::vector<Source>& earlier, const Document& document)
{
    std::vector<SourceId> earlierId(document.componentCount());
    for (const Source& source : earlier) {
        for (const int component : source.components) {
            earlierId[component] = source.id;
        }
    }
    struct Overlap {
        double weight;
        std::size_t cluster;
        SourceId id;
    };
    std::vector<Overlap> overlaps;
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
        std::map<SourceId, double> shared;
        for (const int component : clusters[cluster]) {
            shared[earlierId[component]] += document.weight({&component, 1});
        }
        for (const auto& [id, weight] : shared) {
            overlaps.push_back({weight, cluster, id});
        }
    }
    std::ranges::stable_sort(overlaps, std::greater(), &Overlap::weight);

    std::vector<SourceId> ids(clusters.size());
    std::set<SourceId> taken{0};
    for (const Overlap& overlap : overlaps) {
        if (ids[overlap.cluster] == 0 && taken.insert(overlap.id).second) {
            ids[overlap.cluster] = overlap.id;
        }
    }
    return ids;
}

std::vector<SourceId> inheritPins(const Region& region, const Document& document,
                                  std::span<const KeptSound> kept)
{
    const std::vector<int> owners = document.sourceIndexOfComponents();
    Shares shares(region.tree().leafCount(), {{0, 0.0}});
    for (const Layer& layer : document.layers()) {
        std::vector<SourceId> pinOfLeaf;
        for (Index component = layer.components().begin; component < layer.components().end;
             ++component) {
            const Source& source = document.sources()[owners[component]];
            pinOfLeaf.push_back(source.pinned ? source.id : 0);
        }
        if (layer.region->analysis->decomposition == region.analysis->decomposition) {
            return pinOfLeaf;
        }
        // A kept sound has components of its own, so its source has no claim on others.
        for (const KeptSound& sound : kept) {
            if (sound.analysis == layer.region->analysis) {
                std::ranges::for_each(sound.leaves, [&](NodeId leaf) { pinOfLeaf[leaf] = 0; });
            }
        }
        if (layer.region->area.overlaps(region.area) && std::ranges::max(pinOfLeaf) > 0) {
            addShares(region, layer, pinOfLeaf, shares);
        }
    }
    std::vector<SourceId> pins;
    for (const auto& byId : shares) {
        pins.push_back(std::ranges::max_element(byId, {}, [](const auto& share) {
                           return share.second;
                       })->first);
    }
    pins.resize(pins.size() - componentCountOf(kept));
    for (const KeptSound& sound : kept) {
        pins.insert(pins.end(), sound.seeds.size(), sound.source);
    }
    return pins;
}

} // namespace stemma
