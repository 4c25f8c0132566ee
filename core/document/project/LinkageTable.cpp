#include "core/document/project/LinkageTable.h"

#include "core/io/files/Json.h"

#include <cmath>

namespace stemma {

Table<double> linkageOf(const Tree& tree)
{
    Table<double> linkage(tree.leafCount() - 1, 4);
    for (int merge = 0; merge < linkage.rows(); ++merge) {
        const Tree::Node& node = tree.node(tree.leafCount() + merge);
        linkage(merge, 0) = std::min(node.left, node.right);
        linkage(merge, 1) = std::max(node.left, node.right);
        linkage(merge, 2) = node.height;
        linkage(merge, 3) = static_cast<double>(node.positions.size());
    }
    return linkage;
}

Tree treeFrom(const Table<double>& linkage, const std::vector<double>& weights)
{
    std::vector<bool> merged(weights.size());
    const auto takeNode = [&](double id) {
        require(id >= 0 && id < static_cast<double>(merged.size()) &&
                    !merged[static_cast<NodeId>(id)],
                "the linkage is not a tree");
        merged[static_cast<NodeId>(id)] = true;
        return static_cast<NodeId>(id);
    };
    std::vector<Merge> merges;
    for (Index row = 0; row < linkage.rows(); ++row) {
        const double height = linkage(row, 2);
        require(std::isfinite(height) && height >= (merges.empty() ? 0 : merges.back().height),
                "the linkage's heights fall");
        merges.push_back({takeNode(linkage(row, 0)), takeNode(linkage(row, 1)), height});
        merged.push_back(false);
    }
    return {weights, merges};
}

} // namespace stemma
