#include "core/output/display/LeafOrder.h"

#include <limits>

namespace stemma {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Ordering {
public:
    Ordering(const Tree& tree, const Distances& distances)
        : m_tree(tree), m_distances(distances), m_length(tree.leafCount(), tree.leafCount())
    {
        for (NodeId node = tree.leafCount(); node <= tree.root(); ++node) {
            measure(tree.node(node).left, tree.node(node).right);
        }
    }

    std::vector<NodeId> best()
    {
        const Tree::Node& root = m_tree.node(m_tree.root());
        const auto [first, last] = leastPair(m_tree.leaves(root.left), m_tree.leaves(root.right),
                                             [this](NodeId a, NodeId b) { return m_length(a, b); });
        append(m_tree.root(), first, last);
        return m_order;
    }

private:
    template <typename Cost>
    static std::pair<NodeId, NodeId> leastPair(std::span<const NodeId> firsts,
                                               std::span<const NodeId> seconds, Cost cost)
    {
        std::pair least{firsts.front(), seconds.front()};
        for (const NodeId first : firsts) {
            for (const NodeId second : seconds) {
                least = cost(first, second) < cost(least.first, least.second)
                            ? std::pair(first, second)
                            : least;
            }
        }
        return least;
    }

    /// The child of `node` that holds a leaf, and the other one.
    std::pair<NodeId, NodeId> sides(NodeId node, NodeId leaf) const
    {
        const Tree::Node& parent = m_tree.node(node);
        return m_tree.node(parent.left).positions.contains(m_tree.node(leaf).positions.begin)
                   ? std::pair(parent.left, parent.right)
                   : std::pair(parent.right, parent.left);
    }

    /// The leaves at which a branch can end if it starts at `leaf`.
    std::span<const NodeId> farEnds(NodeId node, NodeId leaf) const
    {
        return m_tree.leaves(node == leaf ? node : sides(node, leaf).second);
    }

    void measure(NodeId left, NodeId right)
    {
        std::vector<double> toEntry(m_tree.leafCount());
        for (const NodeId first : m_tree.leaves(left)) {
            for (const NodeId entry : m_tree.leaves(right)) {
                toEntry[entry] = infinity;
                for (const NodeId exit : farEnds(left, first)) {
                    toEntry[entry] =
                        std::min(toEntry[entry], m_length(first, exit) + m_distances(entry, exit));
                }
            }
            for (const NodeId last : m_tree.leaves(right)) {
                double least = infinity;
                for (const NodeId entry : farEnds(right, last)) {
                    least = std::min(least, toEntry[entry] + m_length(last, entry));
                }
                m_length(first, last) = least;
                m_length(last, first) = least;
            }
        }
    }

    void append(NodeId node, NodeId first, NodeId last)
    {
        if (node == first) {
            m_order.push_back(node);
            return;
        }
        const auto [near, far] = sides(node, first);
        const auto [exit, entry] =
            leastPair(farEnds(near, first), farEnds(far, last), [&](NodeId a, NodeId b) {
                return m_length(first, a) + m_distances(a, b) + m_length(b, last);
            });
        append(near, first, exit);
        append(far, entry, last);
    }

    const Tree& m_tree;
    const Distances& m_distances;
    /// The shortest way through the lowest branch that holds two leaves, from one to the other.
    Table<double> m_length;
    std::vector<NodeId> m_order;
};

} // namespace

std::vector<NodeId> optimalLeafOrder(const Tree& tree, const Distances& distances)
{
    return tree.leafCount() == 1 ? std::vector{0} : Ordering(tree, distances).best();
}

} // namespace stemma
