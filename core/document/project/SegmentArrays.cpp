#include "core/document/project/SegmentArrays.h"

#include "core/document/project/Format.h"
#include "core/io/files/Npy.h"
#include "core/methods/Settings.h"

namespace stemma {
namespace {

constexpr Index wordsPerPoint = 3;

} // namespace

void saveSegments(const Segments& segments, std::size_t number, Json& region, Archive& archive)
{
    Table<std::uint16_t> words(segments.owners.rows(), wordsPerPoint * segments.owners.columns());
    auto next = words.cells().begin();
    for (const Owners& point : segments.owners.cells()) {
        next = std::ranges::copy(std::array{point.first, point.second, point.secondPart}, next).out;
    }
    archive[arrayName(number, "owners")] = toNpy(words);
    archive[arrayName(number, "affinities")] = toNpy(segments.affinities);
    region["segment_clusters"] = segments.clusters;
    region["likely_clusters"] = segments.likelyClusters;
}

std::shared_ptr<const Segments> segmentsFrom(const Json& region, const Archive& archive,
                                             std::size_t number, const Bands& bands, Index frames)
{
    if (!region.contains("segment_clusters")) {
        return nullptr;
    }
    const auto clusters = field<std::vector<int>>(region, "segment_clusters");
    const Index count = std::ssize(clusters);
    require(count >= componentLimits.lowest && count <= componentLimits.highest,
            "the number of segments is out of range");
    const Matrix affinities =
        fromNpy<float>(fileIn(archive, arrayName(number, "affinities")), count, count);
    require(std::ranges::all_of(affinities.cells(), [](float x) { return x >= 0 && x <= 1; }),
            "an affinity is not from 0 to 1");

    const auto words = fromNpy<std::uint16_t>(fileIn(archive, arrayName(number, "owners")), frames,
                                              wordsPerPoint * bands.count());
    Table<Owners> owners(frames, bands.count());
    auto next = words.cells().begin();
    for (Owners& point : owners.cells()) {
        point = {next[0], next[1], next[2]};
        require(point.first < count && point.second < count, "a point's owner is no segment");
        next += wordsPerPoint;
    }
    return std::make_shared<const Segments>(Segments{
        bands, std::move(owners), clusters, affinities,
        field(region, "likely_clusters", componentLimits.lowest, componentLimits.highest)});
}

} // namespace stemma
