#pragma once

#include "core/methods/tree/Tree.h"

namespace stemma {

/// Takes merges in any order in which branches come before their unions, so that trees can be
/// joined.
class MergeList {
public:
    explicit MergeList(int leaves) : m_leaves(leaves) {}

    /// Returns the union's number in this list.
    NodeId merge(NodeId first, NodeId second, double height);
    /// From the lowest, and numbered as a Tree takes them.
    std::vector<Merge> sorted() const;

private:
    int m_leaves;
    std::vector<Merge> m_merges;
};

} // namespace stemma
