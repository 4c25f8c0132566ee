#include "core/document/Document.h"

#include "core/document/Kinds.h"

#include <ranges>

namespace stemma {
namespace {

/// A cluster's claim to the id that some of its leaves had.
struct Bid {
    /// It is the id of the source beneath, from which most of the cluster came.
    bool continuesOrigin;
    double weight;
    std::size_t cluster;
    SourceId id;
};

SourceId mainOriginOf(const Step& step, const std::vector<NodeId>& cluster)
{
    std::map<SourceId, double> weights;
    for (const NodeId leaf : cluster) {
        weights[step.leaves[leaf].origin] += step.tree().node(leaf).weight;
    }
    return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
        ->first;
}

/// The strongest first. So a source that splits lives on in its larger part, and one from beneath
/// in the part that goes on beyond the step's area.
std::vector<Bid> bidsOf(const Step& step, const std::vector<std::vector<NodeId>>& clusters)
{
    std::vector<Bid> bids;
    for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
        const SourceId origin = mainOriginOf(step, clusters[cluster]);
        std::map<SourceId, double> weights;
        for (const NodeId leaf : clusters[cluster]) {
            const SourceId id = step.leaves[leaf].source;
            weights[id] +=
                id == origin ? step.analysed->weightsAround[leaf] : step.tree().node(leaf).weight;
        }
        weights.erase(0);
        for (const auto& [id, weight] : weights) {
            bids.push_back({id == origin, weight, cluster, id});
        }
    }
    std::ranges::stable_sort(bids, std::greater(), [](const Bid& bid) {
        return std::pair(bid.continuesOrigin, bid.weight);
    });
    return bids;
}

} // namespace

void Document::regroup()
{
    forgetUnused();
    displace();
    for (Step& step : m_steps) {
        if (step.correction.hints.empty() && !step.search) {
            step.correction = {};
            std::ranges::for_each(step.leaves, [](Leaf& leaf) { leaf.hinted = 0; });
        }
        applyCut(step);
    }
    forgetUnused();
    listSources();
}

void Document::forgetUnused()
{
    std::set<SourceId> used{restId};
    for (const Step& step : m_steps) {
        for (const Leaf& leaf : step.leaves) {
            used.insert({leaf.source, leaf.hinted});
        }
        used.insert_range(step.correction.hints | std::views::transform(&Hint::source));
    }
    std::erase_if(m_known, [&](const auto& entry) {
        return !entry.second.pinned && !used.contains(entry.first);
    });
    for (const SourceId id : used) {
        m_known[id].pinned |= id == restId;
    }
    for (auto& [id, source] : m_known) {
        source.id = id;
    }
    for (Step& step : m_steps) {
        // Only a pinned source keeps its meaning, so only such a one can be left alone.
        std::erase_if(step.intake.sources, [&](SourceId id) {
            return id == restId || !m_known.contains(id) ||
                   !(step.intake.isOnly || m_known[id].pinned);
        });
        for (Leaf& leaf : step.leaves) {
            leaf.origin = m_known.contains(leaf.origin) ? leaf.origin : restId;
        }
    }
}

void Document::displace()
{
    for (Step& step : m_steps) {
        std::ranges::for_each(step.leaves, [](Leaf& leaf) { leaf.pointed = 0; });
        if (!step.search) {
            continue;
        }
        m_known[step.ownerOf(0)].pinned = true;
        std::erase_if(step.search->displaced, [&](int component) {
            const Step* lower = this->step(component / componentsPerStep);
            return lower == nullptr || lower > &step || lower->search ||
                   !lower->components().contains(component);
        });
        for (const int component : step.isOn ? step.search->displaced : std::vector<int>()) {
            // Some leaf has to keep what the search leaves.
            if (std::ranges::count(stepOf(component).leaves, 0, &Leaf::pointed) > 1 ||
                leafOf(component).pointed != 0) {
                leafOf(component).pointed = step.ownerOf(0);
            }
        }
    }
}

void Document::applyCut(Step& step)
{
    const std::vector<std::vector<NodeId>> clusters = step.freeClusters(step.clusters);
    std::set<SourceId> taken;
    for (NodeId leaf = 0; leaf < std::ssize(step.leaves); ++leaf) {
        taken.insert(step.holderOf(leaf));
    }
    std::vector<SourceId> ids(clusters.size());
    for (const Bid& bid : bidsOf(step, clusters)) {
        if (ids[bid.cluster] == 0 && (bid.continuesOrigin || !m_known[bid.id].pinned) &&
            taken.insert(bid.id).second) {
            ids[bid.cluster] = bid.id;
        }
    }
    const auto giveOut = [&] {
        for (const auto& [cluster, id] : std::views::zip(clusters, ids)) {
            std::ranges::for_each(cluster, [&](NodeId leaf) { step.leaves[leaf].source = id; });
        }
    };
    // The ids that no cluster has won are free again for the new sources.
    giveOut();
    if (std::ranges::contains(ids, 0)) {
        forgetUnused();
    }
    for (auto&& [cluster, id] : std::views::zip(clusters, ids)) {
        if (id == 0) {
            // A new source sounds as its sound did before, so that a step alone changes no mix.
            const SourceId origin = mainOriginOf(step, cluster);
            const SourceStyle before = origin == restId ? SourceStyle() : m_known[origin].style;
            id = freeId();
            m_known[id] = {id, before.unnamed()};
        }
    }
    giveOut();
}

void Document::listSources()
{
    std::map<SourceId, Source> all = m_known;
    std::set<SourceId> withLeaves;
    for (auto step = m_steps.begin(); step != m_steps.end(); ++step) {
        const auto isTakenLater = [&](SourceId id) {
            return std::any_of(step + 1, m_steps.end(), [&](const Step& later) {
                return later.isOn && !later.search && later.intake.takes(id) &&
                       later.area().holds(step->area());
            });
        };
        for (NodeId leaf = 0; leaf < std::ssize(step->leaves); ++leaf) {
            const SourceId owner = step->ownerOf(leaf);
            withLeaves.insert({owner, step->leaves[leaf].hinted});
            if (step->isOn && !isTakenLater(owner)) {
                all[owner].components.push_back(step->firstComponent() + leaf);
            }
        }
    }
    for (const Hint& hint : hints()) {
        all[hint.source].pinned = true;
        withLeaves.erase(hint.source);
    }
    all[restId].pinned =
        std::ranges::none_of(stack(), [this](const Step* step) { return takesEverything(*step); });
    m_sources.clear();
    for (auto& [id, source] : all) {
        if (!source.components.empty() ||
            (source.pinned && (id == restId || !withLeaves.contains(id)))) {
            std::ranges::sort(source.components);
            m_sources.push_back(withKind(std::move(source), *this));
        }
    }
}

} // namespace stemma
