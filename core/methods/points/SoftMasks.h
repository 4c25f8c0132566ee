#pragma once

#include "core/methods/points/Evidence.h"
#include "core/methods/spectral/NormalisedCut.h"

namespace stemma {

/// The two clusters with the best claim to each node, and what every feature says to both.
struct Votes {
    /// For each node; the better claim is first.
    std::vector<std::pair<int, int>> claims;
    /// One row per node, for the network that shares it out.
    Matrix features;
};

/// There are at least two clusters.
Votes votesOn(const Points& points, const Timbre& timbre, const Evidence& evidence,
              const Clusters& clusters);

/// atoms x clusters: the share of each atom's weight in each cluster, given nodes x atoms.
Matrix leaningsOf(const SparseRows& shares, Index atoms, const Points& points,
                  const Clusters& clusters);

} // namespace stemma
