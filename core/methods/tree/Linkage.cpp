#include "core/methods/tree/Linkage.h"

#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

namespace stemma {
namespace {

/// Within one family, if there are families and any has two slots left.
std::pair<int, int> closestPair(const Distances& costs, const std::vector<int>& slots,
                                std::span<const int> families)
{
    std::pair closest{slots[0], slots[1]};
    double least = HUGE_VAL;
    for (auto a = slots.begin(); a != slots.end(); ++a) {
        const auto row = costs.row(*a);
        for (auto b = a + 1; b != slots.end(); ++b) {
            if (row[*b] < least && (families.empty() || families[*a] == families[*b])) {
                least = row[*b];
                closest = {*a, *b};
            }
        }
    }
    return least == HUGE_VAL && !families.empty() ? closestPair(costs, slots, {}) : closest;
}

/// The cost of joining cluster k to the union of a and b (Lance and Williams, 1967).
double costToUnion(const Distances& costs, const std::vector<double>& mass, int a, int b, int k,
                   Linkage linkage)
{
    if (linkage == Linkage::Complete) {
        return std::max(costs(a, k), costs(b, k));
    }
    if (linkage == Linkage::Average) {
        return (mass[a] * costs(a, k) + mass[b] * costs(b, k)) / (mass[a] + mass[b]);
    }
    return ((mass[a] + mass[k]) * costs(a, k) + (mass[b] + mass[k]) * costs(b, k) -
            mass[k] * costs(a, b)) /
           (mass[a] + mass[b] + mass[k]);
}

/// A union takes over the row and column, or slot, of its first member.
class Merger {
public:
    Merger(Distances distances, std::span<const double> weights, Linkage linkage)
        : m_costs(std::move(distances)), m_mass(weights.size(), 1.0), m_linkage(linkage),
          m_slots(Range{0, std::ssize(weights)}.indices<int>())
    {
        if (linkage == Linkage::WeightedWard) {
            m_mass.assign_range(weights);
            for (const int a : m_slots) {
                for (const int b : m_slots) {
                    m_costs(a, b) *= m_mass[a] * m_mass[b] / (m_mass[a] + m_mass[b]);
                }
            }
        }
    }

    /// Until so many clusters are left of those whose slots meet the condition.
    void mergeDownTo(Index clusters, const std::function<bool(int)>& isAmong,
                     std::span<const int> families)
    {
        std::vector some(std::from_range, m_slots | std::views::filter(isAmong));
        while (std::ssize(some) > clusters) {
            const auto [a, b] = closestPair(m_costs, some, families);
            std::erase(some, b);
            merge(a, b, !families.empty() && families[a] != families[b]);
        }
    }

    /// The host stands for both from then on, so the merges above are as without the graft.
    void attach(const Graft& graft)
    {
        m_height *= clearly;
        join(m_slotOfLeaf[graft.host], m_slotOfLeaf[graft.leaves.front()]);
        m_least = m_height * clearly;
    }

    const std::vector<Merge>& merges() const { return m_merges; }

private:
    static constexpr double clearly = 1.15;

    void merge(int a, int b, bool standsOut)
    {
        const double cost = m_costs(a, b);
        // The linkages cannot invert, but rounding could by a hair.
        m_height = std::max(
            {m_height * (standsOut ? clearly : 1), m_least,
             m_linkage == Linkage::WeightedWard ? std::sqrt(2 * std::max(cost, 0.0)) : cost});
        // Merges that would have been lower still get heights of their own, for a cut to part.
        m_least = m_height == m_least ? m_least * 1.02 : m_least;
        join(a, b);
        for (const int k : m_slots) {
            if (k != a) {
                m_costs(a, k) = costToUnion(m_costs, m_mass, a, b, k, m_linkage);
                m_costs(k, a) = m_costs(a, k);
            }
        }
        m_mass[a] += m_mass[b];
    }

    void join(int a, int b)
    {
        m_merges.push_back({m_nodeInSlot[a], m_nodeInSlot[b], m_height});
        m_nodeInSlot[a] = static_cast<NodeId>(m_mass.size() + m_merges.size()) - 1;
        std::erase(m_slots, b);
        std::ranges::replace(m_slotOfLeaf, b, a);
    }

    Distances m_costs;
    std::vector<double> m_mass;
    Linkage m_linkage;
    std::vector<int> m_slots;
    std::vector<int> m_slotOfLeaf = m_slots;
    std::vector<NodeId> m_nodeInSlot = m_slots;
    std::vector<Merge> m_merges;
    double m_height = 0;
    double m_least = 0;
};

} // namespace

std::vector<Merge> mergesOf(Distances distances, std::span<const double> weights, Linkage linkage,
                            std::span<const int> families, std::span<const Graft> grafts)
{
    Merger merger(std::move(distances), weights, linkage);
    const auto any = [](int) { return true; };
    if (grafts.empty()) {
        merger.mergeDownTo(1, any, families);
        return merger.merges();
    }
    // The stock is all that is in no graft, and is family 0.
    std::vector<int> stems(weights.size());
    for (int number = 0; const Graft& graft : grafts) {
        std::ranges::for_each(graft.leaves,
                              [&, own = ++number](NodeId leaf) { stems[leaf] = own; });
    }
    const auto isOf = [&](int stem) { return [&, stem](int slot) { return stems[slot] == stem; }; };
    // Side by side while they are small, so that each merge has its own height.
    merger.mergeDownTo(2 * (grafts.front().amongClusters + std::ssize(grafts)), any, stems);
    for (int number = 1; number <= std::ssize(grafts); ++number) {
        merger.mergeDownTo(1, isOf(number), {});
    }
    for (const Graft& graft : grafts) {
        merger.mergeDownTo(graft.amongClusters, isOf(0), {});
        merger.attach(graft);
    }
    merger.mergeDownTo(1, any, {});
    return merger.merges();
}

Tree agglomerate(Distances distances, std::span<const double> weights, Linkage linkage)
{
    return {weights, mergesOf(std::move(distances), weights, linkage)};
}

} // namespace stemma
