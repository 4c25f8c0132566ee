#pragma once

#include "core/methods/tree/Distances.h"
#include "core/methods/tree/Tree.h"

namespace stemma {

/// Of all the orders in which a tree's leaves can be drawn, the one with the least distance
/// between neighbours (Bar-Joseph, Gifford and Jaakkola, 2001).
std::vector<NodeId> optimalLeafOrder(const Tree& tree, const Distances& distances);

} // namespace stemma
