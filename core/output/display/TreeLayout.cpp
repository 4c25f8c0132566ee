#include "core/output/display/TreeLayout.h"

namespace stemma {

TreeLayout::TreeLayout(const Tree& tree, std::span<const NodeId> leafOrder,
                       const std::set<NodeId>& folded)
    : m_places(tree.root() + 1)
{
    for (NodeId node = tree.root(); node >= 0; --node) {
        const NodeId parent = tree.node(node).parent;
        const bool hidden = parent != noNode && folded.contains(place(parent).shownAs);
        m_places[node].shownAs = hidden ? place(parent).shownAs : node;
    }
    for (const NodeId leaf : leafOrder) {
        if (m_columns.empty() || m_columns.back() != place(leaf).shownAs) {
            m_columns.push_back(place(leaf).shownAs);
        }
        const Index column = std::ssize(m_columns) - 1;
        m_places[leaf].columns = {column, column + 1};
        m_places[leaf].x = static_cast<double>(column) + 0.5;
    }
    for (NodeId node = tree.leafCount(); node <= tree.root(); ++node) {
        const Place& left = place(tree.node(node).left);
        const Place& right = place(tree.node(node).right);
        m_places[node].x = (left.x + right.x) / 2;
        m_places[node].columns = left.columns.hull(right.columns);
    }
}

} // namespace stemma
