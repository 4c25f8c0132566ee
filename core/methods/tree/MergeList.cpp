#include "core/methods/tree/MergeList.h"

namespace stemma {

NodeId MergeList::merge(NodeId first, NodeId second, double height)
{
    m_merges.push_back({first, second, height});
    return m_leaves + static_cast<NodeId>(m_merges.size()) - 1;
}

std::vector<Merge> MergeList::sorted() const
{
    std::vector<Index> order = Range{0, std::ssize(m_merges)}.indices();
    std::ranges::stable_sort(order, {}, [this](Index number) { return m_merges[number].height; });
    std::vector<NodeId> renamed(m_leaves + m_merges.size());
    std::ranges::iota(renamed, 0);
    MergeList result(m_leaves);
    for (const Index number : order) {
        const auto [first, second, height] = m_merges[number];
        renamed[m_leaves + number] = result.merge(renamed[first], renamed[second], height);
    }
    return result.m_merges;
}

} // namespace stemma
