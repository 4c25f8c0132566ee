#pragma once

#include "core/base/Matrix.h"
#include "core/methods/tree/Tree.h"

namespace stemma {

/// One row per merge, as SciPy has it: the two nodes, the height and the number of leaves.
Table<double> linkageOf(const Tree& tree);

/// The inverse. Throws std::invalid_argument if the table is not a tree over these leaves.
Tree treeFrom(const Table<double>& linkage, const std::vector<double>& weights);

} // namespace stemma
