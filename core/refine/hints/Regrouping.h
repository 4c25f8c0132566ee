#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/tree/Tree.h"

namespace stemma {

/// Moves whole branches between groups where the boxes gain more by it than the groups lose in
/// coherence. A group that a box asks for is never left empty if anything may move. Returns each
/// component's group.
std::vector<int> regroupForBoxes(const Decomposition& decomposition, const Bands& bands,
                                 const Tree& tree, const Matrix& affinities,
                                 std::vector<int> groups, const std::vector<bool>& movable,
                                 const std::vector<Box>& boxes, const Progress& progress);

} // namespace stemma
