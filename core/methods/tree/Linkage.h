#pragma once

#include "core/methods/tree/Distances.h"
#include "core/methods/tree/Tree.h"

namespace stemma {

enum class Linkage {
    /// Ward's method with weights in place of counts, so that quiet, odd components join early
    /// and do not take the top of the tree. Distances count as squared, and heights are SciPy's.
    WeightedWard,
    /// The mean distance between two clusters' members (Murai et al., eq. 7).
    Average,
    /// The largest distance between two clusters' members.
    Complete
};

/// Merges the closest two clusters until one is left. Weights are positive. If each leaf's family
/// is given, every family is a branch, and those join clearly above all merges within them.
std::vector<Merge> mergesOf(Distances distances, std::span<const double> weights, Linkage linkage,
                            std::span<const int> families = {});

/// The tree of those merges, with the same weights on its leaves.
Tree agglomerate(Distances distances, std::span<const double> weights, Linkage linkage);

} // namespace stemma
