#include "core/methods/points/Reassignment.h"

namespace stemma {
namespace {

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

} // namespace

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

} // namespace stemma
