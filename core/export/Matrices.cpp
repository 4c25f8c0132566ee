#include "core/export/Matrices.h"

#include "core/cues/Rows.h"
#include "core/export/FileNames.h"
#include "core/project/Archive.h"

namespace stemma {
namespace {

template <typename ValueAt>
std::string listOf(Index count, ValueAt valueAt)
{
    std::vector<double> values(count);
    for (Index index = 0; index < count; ++index) {
        values[index] = valueAt(index);
    }
    return toNpy(values);
}

} // namespace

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

void exportMatrices(const Document& document, const Layer& layer, const std::filesystem::path& path,
                    bool overwrite)
{
    requireReplaceable(path, document.recording()->path(), overwrite);
    const Components& components = layer.region->analysis->components();
    const FrameGrid& grid = layer.region->analysis->grid();
    const double startSeconds = static_cast<double>(layer.region->offset) / grid.rateHz();
    const std::vector<int> owners = document.sourceIndexOfComponents();
    const auto sourceOf = [&](Index leaf) {
        return document.sources()[owners[layer.firstComponent + leaf]].id;
    };
    writeArchive({{"bases.npy", toNpy(transposed(components.spectra()))},
                  {"activations.npy", toNpy(transposed(components.activations()))},
                  {"linkage.npy", toNpy(linkageOf(layer.tree()))},
                  {"weights.npy", toNpy(components.weights())},
                  {"sources.npy", listOf(components.count(), sourceOf)},
                  {"frequencies.npy",
                   listOf(components.bins(),
                          [&](Index bin) { return static_cast<double>(bin) * grid.binWidthHz(); })},
                  {"times.npy",
                   listOf(components.frames(),
                          [&](Index frame) { return startSeconds + grid.centreSeconds(frame); })}},
                 path);
}

} // namespace stemma
