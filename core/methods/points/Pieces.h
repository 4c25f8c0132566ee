#pragma once

#include "core/methods/points/Atoms.h"

namespace stemma {

/// How pieces, as clusters x atoms, are joined into segments.
struct Joining {
    Table<int> segmentOfPiece;
    /// Of each segment.
    std::vector<int> clusters;
    std::vector<float> balances;
    /// segments x segments
    Matrix affinities;
};

/// The heaviest pieces each found a segment, and every other joins the most akin of its cluster.
/// There are at most `count` segments, but every cluster has one, even if it is empty.
Joining joinPieces(const Matrix& weights, const Atoms& atoms, int count);

} // namespace stemma
