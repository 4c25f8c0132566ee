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

/// Some leaves that form a branch by themselves, which then joins the cluster of another leaf.
struct Graft {
    std::vector<NodeId> leaves;
    NodeId host = 0;
    /// It joins when all leaves that are in no graft have come down to so many clusters.
    int amongClusters = 1;
};

/// Merges the closest two clusters until one is left. Weights are positive. If each leaf's family
/// is given, every family is a branch, and those join clearly above all merges within them.
/// Grafts take the place of families, and come in order of falling clusters.
std::vector<Merge> mergesOf(Distances distances, std::span<const double> weights, Linkage linkage,
                            std::span<const int> families = {}, std::span<const Graft> grafts = {});

/// The tree of those merges, with the same weights on its leaves.
Tree agglomerate(Distances distances, std::span<const double> weights, Linkage linkage);

} // namespace stemma
