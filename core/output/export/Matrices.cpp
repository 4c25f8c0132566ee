#include "core/output/export/Matrices.h"

#include "core/document/project/LinkageTable.h"
#include "core/dsp/Rows.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Npy.h"

#include <ranges>

namespace stemma {
namespace {

template <typename ValueAt>
std::string listOf(Index count, ValueAt valueAt)
{
    const auto values = std::views::iota(Index{0}, count) | std::views::transform(valueAt);
    return toNpy(std::vector<double>(std::from_range, values));
}

} // namespace

void exportMatrices(const Document& document, const Step& step, const std::filesystem::path& path,
                    bool overwrite)
{
    requireReplaceable(path, document.recording()->path(), overwrite);
    const Components& components = step.region()->analysis->components();
    const FrameGrid& grid = step.region()->analysis->grid();
    const double startSeconds = static_cast<double>(step.region()->offset) / grid.rateHz();
    const auto sourceOf = [&](Index leaf) { return step.ownerOf(static_cast<NodeId>(leaf)); };
    const auto hzOf = [&](Index bin) { return static_cast<double>(bin) * grid.binWidthHz(); };
    Archive arrays{{"linkage.npy", toNpy(linkageOf(step.tree()))},
                   {"weights.npy", toNpy(components.weights())},
                   {"sources.npy", listOf(components.count(), sourceOf)},
                   {"frequencies.npy", listOf(components.bins(), hzOf)}};
    const auto addFactors = [&](const std::string& prefix, const Components& own, Index first) {
        arrays[prefix + "bases.npy"] = toNpy(transposed(own.spectra()));
        arrays[prefix + "activations.npy"] = toNpy(transposed(own.activations()));
        arrays[prefix + "times.npy"] = listOf(own.frames(), [&](Index frame) {
            return startSeconds + grid.centreSeconds(first + frame);
        });
    };
    addFactors("", components, 0);
    for (const auto& [number, scene] : std::views::enumerate(step.decomposition().scenes())) {
        const std::string prefix = std::format("scene_{}_", number + 1);
        addFactors(prefix, scene.components, scene.frames.begin);
        arrays[prefix + "leaves.npy"] = toNpy(std::vector<double>(std::from_range, scene.leaves));
    }
    writeArchive(arrays, path);
}

} // namespace stemma
