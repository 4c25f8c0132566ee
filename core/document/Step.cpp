#include "core/document/Step.h"

#include "core/methods/pointing/PointedDecomposition.h"

namespace stemma {

const PointedDecomposition& Step::found() const
{
    return dynamic_cast<const PointedDecomposition&>(decomposition());
}

std::vector<int> Step::componentsUnder(NodeId node) const
{
    std::vector<int> under;
    for (const NodeId leaf : tree().leaves(node)) {
        under.push_back(firstComponent() + leaf);
    }
    std::ranges::sort(under);
    return under;
}

SourceId Step::holderOf(NodeId leaf) const
{
    if (leaves[leaf].pointed != 0) {
        return leaves[leaf].pointed;
    }
    if (leaves[leaf].isPinned) {
        return leaves[leaf].source;
    }
    return correction.isOn ? leaves[leaf].hinted : 0;
}

std::vector<std::vector<NodeId>> Step::freeClusters(int count) const
{
    std::vector<std::vector<NodeId>> free;
    for (const NodeId node : tree().cutInto(count)) {
        std::vector cluster(std::from_range, tree().leaves(node));
        std::erase_if(cluster, [this](NodeId leaf) { return holderOf(leaf) != 0; });
        if (!cluster.empty()) {
            free.push_back(std::move(cluster));
        }
    }
    return free;
}

int Step::sourceCount(int count) const
{
    std::set<SourceId> holders{0};
    for (NodeId leaf = 0; leaf < std::ssize(leaves); ++leaf) {
        holders.insert(holderOf(leaf));
    }
    return static_cast<int>(holders.size() - 1 + freeClusters(count).size());
}

int Step::likelySourceCount() const
{
    const auto isMostlyFree = [this](NodeId cluster) {
        double free = 0;
        for (const NodeId leaf : tree().leaves(cluster)) {
            free += holderOf(leaf) == 0 ? tree().node(leaf).weight : 0;
        }
        return 2 * free >= tree().node(cluster).weight;
    };
    const Cut likely = tree().cutInto(analysed->analysis->likelySources);
    return sourceCount(1) - 1 + static_cast<int>(std::ranges::count_if(likely, isMostlyFree));
}

void Step::cutAt(double fraction)
{
    cutHeight = std::clamp(fraction, 0.0, 1.0);
    clusters = tree().clustersAt(cutHeight);
}

void Step::cutInto(int sources)
{
    const int wanted = std::min(sources, sourceCount(tree().leafCount()));
    clusters = 1;
    while (sourceCount() < wanted) {
        ++clusters;
    }
    cutHeight = tree().fractionFor(clusters);
}

void Step::holdForHints(SourceId source)
{
    for (Leaf& leaf : leaves) {
        if (!leaf.isPinned && leaf.hinted == 0 && leaf.source == source) {
            leaf.hinted = source;
        }
    }
}

void Step::askAgain()
{
    correction.isFollowed = false;
    if (search) {
        search->isDoneNear = false;
    }
}

Grouping::Grouping(const Step& step)
{
    for (NodeId leaf = 0; leaf < std::ssize(step.leaves); ++leaf) {
        const bool isDisplaced = step.leaves[leaf].pointed != 0;
        groupOfLeaf.push_back(placeIn(sources, isDisplaced ? restId : step.ownerOf(leaf)));
        withheld = isDisplaced ? groupOfLeaf.back() : withheld;
    }
}

void Grouping::masks(const Step& step, Index frame, Matrix& out) const
{
    step.decomposition().masks(frame, groupOfLeaf, out);
    if (withheld) {
        withhold(out, *withheld);
    }
}

} // namespace stemma
