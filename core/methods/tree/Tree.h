#pragma once

#include "core/base/Range.h"

#include <span>
#include <vector>

namespace stemma {

/// Numbered as in SciPy: leaves come first and are component ids, then merges from the lowest.
using NodeId = int;
constexpr NodeId noNode = -1;

/// Nodes that hold every leaf exactly once, from left to right.
using Cut = std::vector<NodeId>;

struct Merge {
    NodeId first;
    NodeId second;
    double height;
};

/// A dendrogram over components.
class Tree {
public:
    struct Node {
        NodeId left = noNode; ///< The heavier child.
        NodeId right = noNode;
        NodeId parent = noNode;
        double height = 0;
        double weight = 0;
        Range positions; ///< Of its leaves, counted from the left.

        bool isLeaf() const { return left == noNode; }
    };

    /// There is one merge fewer than leaves, and their heights never fall.
    Tree(std::span<const double> leafWeights, std::span<const Merge> merges);

    int leafCount() const { return static_cast<int>(m_leafOrder.size()); }
    NodeId root() const { return static_cast<NodeId>(m_nodes.size()) - 1; }
    const Node& node(NodeId id) const { return m_nodes[id]; }
    /// As the constructor takes them.
    std::vector<Merge> merges() const;
    /// From left to right.
    std::span<const NodeId> leaves(NodeId id) const;
    /// The lowest node that holds all of these leaves. There is at least one.
    NodeId commonBranch(std::span<const NodeId> leaves) const;
    /// As a fraction of the tallest merge.
    double relativeHeight(NodeId id) const;

    /// The count is held to between one and the number of leaves.
    Cut cutInto(int clusters) const;
    /// For each leaf, its place in that cut.
    std::vector<int> clusterOfLeaf(int clusters) const;
    /// The clusters left when all merges up to this fraction of the tallest are made.
    int clustersAt(double fraction) const;
    /// The middle of the fractions that leave this many clusters.
    double fractionFor(int clusters) const;

private:
    std::vector<Node> m_nodes;
    std::vector<NodeId> m_leafOrder;
};

} // namespace stemma
