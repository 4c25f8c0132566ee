#include "core/methods/tree/Linkage.h"

#include <cmath>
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

} // namespace

std::vector<Merge> mergesOf(Distances distances, std::span<const double> weights, Linkage linkage,
                            std::span<const int> families)
{
    const auto leaves = static_cast<int>(weights.size());
    const bool ward = linkage == Linkage::WeightedWard;
    Distances costs = std::move(distances);
    std::vector<double> mass(leaves, 1.0);
    if (ward) {
        mass.assign(weights.begin(), weights.end());
        for (int a = 0; a < leaves; ++a) {
            for (int b = 0; b < leaves; ++b) {
                costs(a, b) *= mass[a] * mass[b] / (mass[a] + mass[b]);
            }
        }
    }

    // A union takes over the row and column, or slot, of its first member.
    std::vector<int> slots = Range{0, leaves}.indices<int>();
    std::vector<NodeId> nodeInSlot = slots;
    std::vector<Merge> merges;
    double height = 0;
    while (slots.size() > 1) {
        const auto [a, b] = closestPair(costs, slots, families);
        if (!families.empty() && families[a] != families[b]) {
            constexpr double clearly = 1.15;
            height *= clearly;
        }
        // The linkages cannot invert, but rounding could by a hair.
        height = std::max(height, ward ? std::sqrt(2 * std::max(costs(a, b), 0.0)) : costs(a, b));
        merges.push_back({nodeInSlot[a], nodeInSlot[b], height});
        std::erase(slots, b);
        for (const int k : slots) {
            if (k != a) {
                costs(a, k) = costToUnion(costs, mass, a, b, k, linkage);
                costs(k, a) = costs(a, k);
            }
        }
        mass[a] += mass[b];
        nodeInSlot[a] = leaves + static_cast<int>(merges.size()) - 1;
    }
    return merges;
}

Tree agglomerate(Distances distances, std::span<const double> weights, Linkage linkage)
{
    return {weights, mergesOf(std::move(distances), weights, linkage)};
}

} // namespace stemma
