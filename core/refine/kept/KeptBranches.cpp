#include "core/refine/kept/KeptBranches.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/SourceCount.h"

#include <cmath>

namespace stemma {
namespace {

/// Takes merges in any order in which branches come before their unions, so that trees can be
/// joined.
class MergeList {
public:
    explicit MergeList(int leaves) : m_leaves(leaves) {}

    /// Returns the union's number in this list.
    NodeId merge(NodeId first, NodeId second, double height)
    {
        m_merges.push_back({first, second, height});
        return m_leaves + static_cast<NodeId>(m_merges.size()) - 1;
    }

    /// From the lowest, and numbered as a Tree takes them.
    std::vector<Merge> sorted() const
    {
        std::vector<Index> order = Range{0, std::ssize(m_merges)}.indices();
        std::ranges::stable_sort(order, {},
                                 [this](Index number) { return m_merges[number].height; });
        std::vector<NodeId> renamed(m_leaves + m_merges.size());
        std::ranges::iota(renamed, 0);
        MergeList result(m_leaves);
        for (const Index number : order) {
            const auto [first, second, height] = m_merges[number];
            renamed[m_leaves + number] = result.merge(renamed[first], renamed[second], height);
        }
        return result.m_merges;
    }

private:
    int m_leaves;
    std::vector<Merge> m_merges;
};

/// Returns the top of the branch, whose leaves start at `nextLeaf`.
NodeId addBranch(const std::vector<Merge>& merges, double height, NodeId& nextLeaf, MergeList& list)
{
    std::vector<NodeId> nodes(merges.size() + 1);
    std::ranges::generate(nodes, [&] { return nextLeaf++; });
    for (const Merge& merge : merges) {
        nodes.push_back(list.merge(nodes[merge.first], nodes[merge.second], height * merge.height));
    }
    return nodes.back();
}

/// The common tree's merges, with those of the branches among them.
std::vector<Merge> mergesWith(const Tree& common, NodeId host,
                              std::span<const std::vector<Merge>> branches, int leaves)
{
    const NodeId above = common.root() + 2 - std::min(mostLikelySources, common.leafCount());
    const double below = common.node(above - 1).height;
    const double ceiling = common.leafCount() > 1 ? common.node(above).height : 1;
    MergeList list(leaves);
    std::vector<NodeId> tops;
    NodeId nextLeaf = common.leafCount();
    for (const std::vector<Merge>& branch : branches) {
        tops.push_back(addBranch(branch, below, nextLeaf, list));
    }

    // What stands for each node of the common tree by now.
    std::vector<NodeId> renamed(common.root() + 1);
    std::ranges::iota(renamed, 0);
    const auto copyNodes = [&](NodeId first, NodeId end) {
        for (NodeId id = first; id < end; ++id) {
            const Tree::Node& node = common.node(id);
            renamed[id] = list.merge(renamed[node.left], renamed[node.right], node.height);
        }
    };
    copyNodes(common.leafCount(), above);
    for (Index number = std::ssize(branches) - 1; number >= 0; --number) {
        const double way =
            static_cast<double>(number + 1) / static_cast<double>(branches.size() + 1);
        renamed[host] = list.merge(renamed[host], tops[number], std::lerp(ceiling, below, way));
    }
    copyNodes(above, common.root() + 1);
    return list.sorted();
}

} // namespace

NodeId hostOf(const Tree& tree, const Matrix& before, const Matrix& after)
{
    const Matrix given = columnSums(excess(before, after));
    return std::ranges::max(tree.cutInto(mostLikelySources), {}, [&](NodeId node) {
        return std::ranges::fold_left(
            tree.leaves(node), 0.0, [&](double sum, NodeId leaf) { return sum + given(0, leaf); });
    });
}

std::vector<Merge> mergesAbove(const Tree& tree, const Cut& parts)
{
    std::vector<NodeId> renamed(tree.root() + 1, noNode);
    NodeId next = 0;
    for (const NodeId part : parts) {
        renamed[part] = next++;
    }
    std::vector<Merge> merges;
    for (NodeId id = tree.leafCount(); id <= tree.root(); ++id) {
        const auto [first, second] =
            std::minmax(renamed[tree.node(id).left], renamed[tree.node(id).right]);
        if (first != noNode) {
            merges.push_back({first, second, tree.relativeHeight(id)});
            renamed[id] = next++;
        } else if (second != noNode) {
            renamed[id] = second;
        }
    }
    return merges;
}

AnalysisPtr withBranches(const Analysis& analysis, const DecompositionPtr& all, NodeId host,
                         std::span<const std::vector<Merge>> branches)
{
    return std::make_shared<const Analysis>(
        Analysis{analysis.settings,
                 all,
                 Tree(all->components.weights(),
                      mergesWith(analysis.tree, host, branches, all->components.count())),
                 {},
                 analysis.likelySources});
}

} // namespace stemma
