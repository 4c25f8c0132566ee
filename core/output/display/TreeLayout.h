#pragma once

#include "core/methods/tree/Tree.h"

#include <set>

namespace stemma {

/// Where a tree's nodes are drawn. Each leaf, and each folded branch, has a column one unit wide.
class TreeLayout {
public:
    struct Place {
        double x = 0;
        Range columns;
        /// The node itself, or the folded branch that hides it.
        NodeId shownAs = noNode;
    };

    TreeLayout() = default;
    TreeLayout(const Tree& tree, std::span<const NodeId> leafOrder, const std::set<NodeId>& folded);

    const Place& place(NodeId node) const { return m_places[node]; }
    bool isShown(NodeId node) const { return place(node).shownAs == node; }
    /// The leaf or folded branch in each column.
    const std::vector<NodeId>& columns() const { return m_columns; }

private:
    std::vector<Place> m_places;
    std::vector<NodeId> m_columns;
};

} // namespace stemma
