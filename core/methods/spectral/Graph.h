#pragma once

#include "core/methods/spectral/SparseRows.h"

namespace stemma {

/// A symmetric affinity W = L + L' + Z S Z' between nodes: banded plus low-rank, as
/// in Bach and Jordan (2006). W itself is never formed. A few weak links may be negative.
struct Graph {
    /// L: each link once, in the row of either end. It has a row for every node.
    SparseRows links;
    /// Z: nodes x atoms. It may have no rows at all.
    SparseRows memberships{};
    /// S: atoms x atoms.
    Matrix affinities{};

    Index nodes() const { return links.rows(); }

    /// Writes W times the values.
    void multiply(std::span<const double> values, std::span<double> product) const;
    /// The sums of W's rows. They are positive, even for a node without any link.
    std::vector<double> degrees() const;
};

} // namespace stemma
