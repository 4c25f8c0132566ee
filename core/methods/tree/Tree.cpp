#include "core/methods/tree/Tree.h"

#include <utility>

namespace stemma {

Tree::Tree(std::span<const double> leafWeights, std::span<const Merge> merges)
    : m_leafOrder(leafWeights.size())
{
    for (const double weight : leafWeights) {
        m_nodes.push_back({.weight = weight, .positions = {0, 1}});
    }
    for (auto [left, right, height] : merges) {
        if (node(right).weight > node(left).weight) {
            std::swap(left, right);
        }
        m_nodes.push_back({left, right, noNode, height, node(left).weight + node(right).weight,
                           Range{0, node(left).positions.end + node(right).positions.end}});
        m_nodes[left].parent = root();
        m_nodes[right].parent = root();
    }
    // Parents come after their children, so going backwards places each before its children.
    for (NodeId id = root(); id >= 0; --id) {
        const Node& parent = node(id);
        if (parent.isLeaf()) {
            m_leafOrder[parent.positions.begin] = id;
            continue;
        }
        const Index split = parent.positions.begin + node(parent.left).positions.size();
        m_nodes[parent.left].positions = {parent.positions.begin, split};
        m_nodes[parent.right].positions = {split, parent.positions.end};
    }
}

std::vector<Merge> Tree::merges() const
{
    std::vector<Merge> all;
    for (const Node& branch : std::span(m_nodes).subspan(leafCount())) {
        all.push_back({branch.left, branch.right, branch.height});
    }
    return all;
}

std::span<const NodeId> Tree::leaves(NodeId id) const
{
    return std::span(m_leafOrder).subspan(node(id).positions.begin, node(id).positions.size());
}

NodeId Tree::commonBranch(std::span<const NodeId> leaves) const
{
    NodeId branch = leaves.front();
    for (const NodeId leaf : leaves) {
        while (!node(branch).positions.contains(node(leaf).positions.begin)) {
            branch = node(branch).parent;
        }
    }
    return branch;
}

double Tree::relativeHeight(NodeId id) const
{
    const double tallest = node(root()).height;
    return tallest > 0 ? node(id).height / tallest : 0;
}

Cut Tree::cutInto(int clusters) const
{
    const NodeId lastMade = root() + 1 - std::clamp(clusters, 1, leafCount());
    Cut cut;
    for (NodeId id = 0; id <= lastMade; ++id) {
        if (id == root() || node(id).parent > lastMade) {
            cut.push_back(id);
        }
    }
    std::ranges::sort(cut, {}, [this](NodeId id) { return node(id).positions.begin; });
    return cut;
}

std::vector<int> Tree::clusterOfLeaf(int clusters) const
{
    std::vector<int> places(leafCount());
    for (int place = 0; const NodeId branch : cutInto(clusters)) {
        for (const NodeId leaf : leaves(branch)) {
            places[leaf] = place;
        }
        ++place;
    }
    return places;
}

int Tree::clustersAt(double fraction) const
{
    int clusters = 1;
    for (NodeId id = root(); id >= leafCount() && relativeHeight(id) > fraction; --id) {
        ++clusters;
    }
    return clusters;
}

double Tree::fractionFor(int clusters) const
{
    const NodeId lastMade = root() + 1 - std::clamp(clusters, 1, leafCount());
    return lastMade == root() ? 1 : (relativeHeight(lastMade) + relativeHeight(lastMade + 1)) / 2;
}

} // namespace stemma
