#include "core/methods/points/SegmentDecomposition.h"
#include "core/methods/learned/Affinities.h"

#include "core/dsp/Rows.h"
#include "core/io/files/Npy.h"
#include "core/methods/Methods.h"

namespace stemma {
namespace {

using WordTable = Table<std::uint16_t>;
constexpr Index wordsPerPoint = 3;

DecompositionPtr restoreSegments(Fit fit, const Settings& settings, const SavedParts& saved)
{
    const Bands bands(fit.grid.bins(), settings.components.bandResolution);
    const int count = fit.components.count();
    const Matrix affinities = fromNpy<float>(saved.array("affinities"), count, count);
    require(std::ranges::all_of(affinities.cells(), [](float x) { return x >= 0 && x <= 1; }),
            "an affinity is not from 0 to 1");
    const auto words =
        fromNpy<std::uint16_t>(saved.array("owners"), saved.frames, wordsPerPoint * bands.count());
    Table<Owners> owners(fit.components.frames(), bands.count());
    for (Index frame = 0; frame < owners.rows(); ++frame) {
        auto next = words.row(saved.frameOfFrame[frame]).begin();
        for (Owners& point : owners.row(frame)) {
            point = {next[0], next[1], next[2]};
            require(point.first < count && point.second < count, "a point's owner is no segment");
            next += wordsPerPoint;
        }
    }
    const WordTable clusters = fromNpy<std::uint16_t>(saved.array("clusters"), 1, count + 1);
    return std::make_shared<const SegmentDecomposition>(
        std::move(fit), Segments{bands,
                                 std::move(owners),
                                 {std::from_range, clusters.cells().first(count)},
                                 affinities,
                                 std::max<int>(clusters(0, count), 1)});
}

/// For each segment, itself or its stand-in. It stays itself if the box allows none.
std::vector<int> standInsOf(const Segments& segments, const std::vector<int>& groups,
                            const Box& box)
{
    std::vector<int> standIns;
    for (int segment = 0; segment < std::ssize(groups); ++segment) {
        std::pair best{-1.0F, segment};
        for (int other = 0; other < std::ssize(groups) && box.opposes(groups[segment]); ++other) {
            if (!box.opposes(groups[other])) {
                best = std::max(best, {segments.affinities(segment, other), other});
            }
        }
        standIns.push_back(best.second);
    }
    return standIns;
}

/// Leaves at most this much of a point's opposed share where it is.
Owners reassigned(const Owners& point, const std::vector<int>& standIns, float kept)
{
    const auto [first, second] = point.parts();
    const bool firstStays = standIns[first.first] == first.first;
    const bool secondStays = standIns[second.first] == second.first;
    if (firstStays && secondStays) {
        return point;
    }
    if (firstStays || secondStays) {
        const auto [opposed, share] = firstStays ? second : first;
        return Owners::of(firstStays ? first.first : second.first, opposed, kept * share);
    }
    const int opposed = first.second >= second.second ? first.first : second.first;
    return Owners::of(standIns[opposed], opposed, kept);
}

/// What a refit is to factors: inside each box that is still contradicted, the parts of points that
/// it opposes go to the most akin segment that it does not.
Segments reassignForBoxes(Segments segments, const std::vector<int>& groups,
                          const std::vector<Box>& boxes)
{
    for (const Box& box : boxes) {
        if (box.excess <= 1) {
            continue;
        }
        const std::vector<int> standIns = standInsOf(segments, groups, box);
        // The excess is one of power, and a share is one of amplitude.
        const float kept = box.kind == HintKind::Mostly ? 1 / std::sqrt(box.excess) : 0;
        for (Index frame = box.frames.begin; frame < box.frames.end; ++frame) {
            for (Owners& point :
                 segments.owners.row(frame).subspan(box.bands.begin, box.bands.size())) {
                point = reassigned(point, standIns, kept);
            }
        }
    }
    return segments;
}

} // namespace

MethodEntry spectralMethod()
{
    return {.name = "spectral",
            .decompose = segment,
            .restore = restoreSegments,
            .takesSourceCount = true};
}

void SegmentDecomposition::model(Index frame, std::span<const int> groupOfComponent,
                                 Matrix& models) const
{
    std::ranges::fill(models.cells(), 0.0F);
    segments.forEachPart(frame, {0, components.bins()},
                         [&](Index bin, const Owners& owners, int owner, float share) {
                             models(groupOfComponent[owner], bin) +=
                                 share * levelAt(frame, bin, owners);
                         });
}

std::vector<float> SegmentDecomposition::sumsUnder(Index frame, std::span<const float> values,
                                                   Index firstBin) const
{
    std::vector<float> sums(components.count());
    segments.forEachPart(frame, {firstBin, firstBin + std::ssize(values)},
                         [&](Index bin, const Owners& owners, int owner, float share) {
                             sums[owner] +=
                                 values[bin - firstBin] * share * levelAt(frame, bin, owners);
                         });
    return sums;
}

float SegmentDecomposition::levelAt(Index frame, Index bin, const Owners& owners) const
{
    const auto levelOf = [&](int segment) {
        return components.activations()(frame, segment) * components.spectra()(segment, bin);
    };
    return levelOf(owners.first) + levelOf(owners.second) + 1e-15F;
}

DecompositionPtr SegmentDecomposition::heldBack(const std::vector<Box>& boxes,
                                                const Bands& /*bands*/,
                                                const std::vector<int>& groups,
                                                const Progress& /*progress*/) const
{
    return std::make_shared<const SegmentDecomposition>(with(components),
                                                        reassignForBoxes(segments, groups, boxes));
}

// Each point goes, by a sound's mask, to the component of it that is strongest there.
DecompositionPtr SegmentDecomposition::grown(Components all, std::span<const AddedSound> sounds,
                                             std::span<const Index> frames) const
{
    Segments more = segments;
    for (const auto& [mask, factors] : sounds) {
        const Index first = std::ssize(more.clusters);
        const std::vector<Index> parts = Range{0, factors.bases.rows()}.indices();
        for (Index cell = 0; cell < std::ssize(mask.cells()); ++cell) {
            const auto [moment, band] = std::div(cell, mask.columns());
            constexpr float leastShare = 0.05F;
            if (mask(moment, band) >= leastShare) {
                Owners& point = more.owners(frames[moment], band);
                const Index strongest = std::ranges::max(parts, {}, [&](Index part) {
                    return factors.activations(moment, part) * factors.bases(part, band);
                });
                point = Owners::of(point.secondShare() > 0.5F ? point.second : point.first,
                                   first + strongest, mask(moment, band));
            }
        }
        more.clusters.resize(first + parts.size(), std::ranges::max(more.clusters) + 1);
    }
    more.affinities = withLoners(segments.affinities, all.count());
    return std::make_shared<const SegmentDecomposition>(with(std::move(all)), std::move(more));
}

Archive SegmentDecomposition::arrays() const
{
    WordTable words(segments.owners.rows(), wordsPerPoint * segments.owners.columns());
    auto next = words.cells().begin();
    for (const Owners& point : segments.owners.cells()) {
        next = std::ranges::copy(std::array{point.first, point.second, point.secondPart}, next).out;
    }
    WordTable clusters(1, components.count() + 1,
                       static_cast<std::uint16_t>(segments.likelyClusters));
    std::ranges::copy(segments.clusters, clusters.cells().begin());
    return {{"owners", toNpy(words)},
            {"affinities", toNpy(segments.affinities)},
            {"clusters", toNpy(clusters)}};
}

} // namespace stemma
