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
    writeArchive({{"bases.npy", toNpy(transposed(components.spectra()))},
                  {"activations.npy", toNpy(transposed(components.activations()))},
                  {"linkage.npy", toNpy(linkageOf(step.tree()))},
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
