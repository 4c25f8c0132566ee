#pragma once

#include "core/methods/points/Segments.h"
#include "core/methods/tree/Tree.h"
#include "core/refine/hints/Box.h"

namespace stemma {

/// Moves whole branches between groups where the boxes gain more by it than the groups lose in
/// coherence. A group that a box asks for is never left empty if anything may move. Returns each
/// component's group. If there are segments, they say who owns a point, and the factors only how
/// loud it is.
std::vector<int> regroupForBoxes(const Factors& factors, const Segments* segments, const Tree& tree,
                                 const Matrix& affinities, std::vector<int> groups,
                                 const std::vector<bool>& movable, const std::vector<Box>& boxes,
                                 const Progress& progress);

} // namespace stemma
