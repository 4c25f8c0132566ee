#include "core/document/Document.h"

#include <functional>
#include <iterator>
#include <map>

namespace stemma {
namespace {

/// For each cluster, the id of the earlier source that it shares most weight with, or 0.
/// An id goes to one cluster only, so a source that splits lives on in its larger part.
std::vector<SourceId> inheritIds(const std::vector<std::vector<int>>& clusters,
                                 const std::vector<Source>& earlier,
                                 const std::vector<double>& weights)
{
    std::vector<SourceId> earlierId(weights.size());
    for (const Source& source : earlier) {
        for (const int component : source.components) {
            earlierId[component] = source.id;
        }
    }
    struct Claim {
        double weight;
        std::size_t cluster;
        SourceId id;
    };
    std::vector<Claim> claims;
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
        std::map<SourceId, double> shared;
        for (const int component : clusters[cluster]) {
            shared[earlierId[component]] += weights[component];
        }
        for (const auto& [id, weight] : shared) {
            claims.push_back({weight, cluster, id});
        }
    }
    std::ranges::stable_sort(claims, std::greater(), &Claim::weight);

    std::vector<SourceId> ids(clusters.size());
    std::set<SourceId> taken{0};
    for (const Claim& claim : claims) {
        if (ids[claim.cluster] == 0 && taken.insert(claim.id).second) {
            ids[claim.cluster] = claim.id;
        }
    }
    return ids;
}

} // namespace

Document::Document(AnalysisPtr analysis) : m_analysis(std::move(analysis))
{
    const CutSettings& cut = m_analysis->settings.cut;
    *this = cut.threshold ? withCutHeight(*cut.threshold)
                          : withSourceCount(cut.sources.value_or(m_analysis->likelySources));
}

const Source* Document::source(SourceId id) const
{
    const auto found = std::ranges::find(m_sources, id, &Source::id);
    return found == m_sources.end() ? nullptr : &*found;
}

std::vector<int> Document::sourceIndexOfComponents() const
{
    std::vector<int> indices(tree().leafCount());
    for (int index = 0; index < std::ssize(m_sources); ++index) {
        for (const int component : m_sources[index].components) {
            indices[component] = index;
        }
    }
    return indices;
}

double Document::weight(const Source& source) const
{
    double sum = 0;
    for (const int component : source.components) {
        sum += tree().node(component).weight;
    }
    return sum;
}

SourceId Document::freeId() const
{
    SourceId id = 1;
    for (const Source& source : m_sources) {
        id += source.id == id ? 1 : 0;
    }
    return id;
}

Limits Document::sourceCountLimits() const
{
    return {sourceCountAt(1), sourceCountAt(tree().leafCount())};
}

Document Document::withCutHeight(double fraction) const
{
    Document next = *this;
    next.m_cutHeight = std::clamp(fraction, 0.0, 1.0);
    next.m_cut = tree().cutInto(tree().clustersAt(next.m_cutHeight));
    next.regroup();
    return next;
}

Document Document::withSourceCount(int count) const
{
    const int wanted = std::min(count, sourceCountLimits().highest);
    int clusters = 1;
    while (sourceCountAt(clusters) < wanted) {
        ++clusters;
    }
    Document next = *this;
    next.m_cutHeight = tree().fractionFor(clusters);
    next.m_cut = tree().cutInto(clusters);
    next.regroup();
    return next;
}

Document Document::withAssigned(std::span<const int> components, SourceId id) const
{
    Document next = *this;
    const std::set<int> moved(components.begin(), components.end());
    next.pin(id);
    std::vector<SourceId> emptied;
    for (Source& source : next.m_sources) {
        const auto lost =
            std::erase_if(source.components, [&](int c) { return moved.contains(c); });
        if (source.id == id) {
            source.components.insert(source.components.end(), moved.begin(), moved.end());
            std::ranges::sort(source.components);
        } else if (lost > 0 && source.components.empty() && source.name.empty()) {
            emptied.push_back(source.id);
        }
    }
    std::erase_if(next.m_sources,
                  [&](const Source& source) { return std::ranges::count(emptied, source.id) > 0; });
    next.regroup();
    return next;
}

Document Document::withName(SourceId id, const std::string& name) const
{
    Document next = *this;
    next.pin(id).name = name;
    return next;
}

Document Document::withMuted(SourceId id, bool muted) const
{
    Document next = *this;
    next.pin(id).muted = muted;
    return next;
}

Document Document::withDissolved(SourceId id) const
{
    Document next = *this;
    next.pin(id).pinned = false;
    next.regroup();
    return next;
}

Mix Document::remix(const std::set<SourceId>& soloed) const
{
    const bool anySolo = std::ranges::any_of(
        m_sources, [&](const Source& source) { return soloed.contains(source.id); });
    Mix mix{sourceIndexOfComponents(), Matrix(1, std::ssize(m_sources))};
    std::ranges::transform(m_sources, mix.gains.cells().begin(), [&](const Source& source) {
        return (anySolo ? soloed.contains(source.id) : !source.muted) ? 1.0F : 0.0F;
    });
    return mix;
}

Mix Document::mixOfBranch(std::span<const int> components) const
{
    const SourceId id = freeId();
    return withAssigned(components, id).remix({id});
}

Source& Document::pin(SourceId id)
{
    auto place = std::ranges::lower_bound(m_sources, id, {}, &Source::id);
    if (place == m_sources.end() || place->id != id) {
        place = m_sources.emplace(place);
        place->id = id;
    }
    place->pinned = true;
    return *place;
}

std::vector<std::vector<int>> Document::unpinnedClusters(const Cut& cut) const
{
    std::vector<bool> pinned(tree().leafCount());
    for (const Source& source : m_sources) {
        for (const int component : source.components) {
            pinned[component] = source.pinned;
        }
    }
    std::vector<std::vector<int>> clusters;
    for (const NodeId node : cut) {
        std::vector<int> rest;
        std::ranges::copy_if(tree().leaves(node), std::back_inserter(rest),
                             [&](int component) { return !pinned[component]; });
        if (!rest.empty()) {
            std::ranges::sort(rest);
            clusters.push_back(std::move(rest));
        }
    }
    return clusters;
}

int Document::sourceCountAt(int clusters) const
{
    return static_cast<int>(std::ranges::count_if(m_sources, &Source::pinned) +
                            std::ssize(unpinnedClusters(tree().cutInto(clusters))));
}

void Document::regroup()
{
    std::vector<std::vector<int>> clusters = unpinnedClusters(m_cut);
    std::vector<Source> earlier = m_sources;
    std::erase_if(earlier, [](const Source& source) { return source.pinned; });
    std::erase_if(m_sources, [](const Source& source) { return !source.pinned; });
    const std::vector<SourceId> ids =
        inheritIds(clusters, earlier, m_analysis->components().weights());

    // Heirs go first, so that a new source cannot take an id that is spoken for.
    for (const bool heirs : {true, false}) {
        for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
            if ((ids[cluster] != 0) == heirs) {
                Source& source = pin(heirs ? ids[cluster] : freeId());
                source.pinned = false;
                source.components = std::move(clusters[cluster]);
            }
        }
    }
}

} // namespace stemma
