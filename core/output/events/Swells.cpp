#include "core/output/events/Swells.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

constexpr double smoothingSeconds = 0.11;
constexpr float leastTurnDb = 8;
/// A swell's ends lie this far under its peak, or most of the way down to a shallower valley.
constexpr float deepestEndDb = 20;
constexpr float endShare = 0.6F;

float decibels(double power)
{
    return static_cast<float>(10 * std::log10(power + 1e-20));
}

std::vector<float> smoothedLevels(std::span<const float> powers, Index radius)
{
    std::vector<float> levels;
    const Range all{0, std::ssize(powers)};
    for (Index frame = 0; frame < all.end; ++frame) {
        const Range near = all.intersection({frame - radius, frame + radius + 1});
        const auto values = powers.subspan(near.begin, near.size());
        levels.push_back(decibels(std::accumulate(values.begin(), values.end(), 0.0) /
                                  static_cast<double>(near.size())));
    }
    return levels;
}

/// Valleys and peaks in turn, from a valley to a valley. Beyond the ends, the level counts as its
/// lowest, so that a sound which an end cuts off has its peak too.
std::vector<Index> turningPoints(std::span<const float> levels)
{
    const float lowest = std::ranges::min(levels);
    const auto at = [&](Index frame) {
        return Range{0, std::ssize(levels)}.contains(frame) ? levels[frame] : lowest;
    };
    std::vector<Index> turns{-1};
    for (Index frame = 0; frame <= std::ssize(levels); ++frame) {
        const float sign = turns.size() % 2 == 0 ? 1 : -1;
        const float onward = sign * (at(frame) - at(turns.back()));
        if (onward > 0) {
            turns.back() = frame;
        } else if (onward < -leastTurnDb) {
            turns.push_back(frame);
        }
    }
    if (turns.size() % 2 == 0) {
        turns.push_back(std::ssize(levels));
    }
    return turns;
}

} // namespace

std::vector<Swell> swellsOf(std::span<const float> powers, double hopSeconds)
{
    const std::vector<float> levels =
        smoothedLevels(powers, static_cast<Index>(smoothingSeconds / 2 / hopSeconds));
    const std::vector<Index> turns = turningPoints(levels);
    const Range all{0, std::ssize(levels)};
    const float lowest = std::ranges::min(levels);
    std::vector<Swell> swells;
    for (std::size_t turn = 1; turn < turns.size(); turn += 2) {
        const Index peak = turns[turn];
        const auto depthOf = [&](Index valley) {
            return levels[peak] - (all.contains(valley) ? levels[valley] : lowest);
        };
        // Out along the smooth level, and back along the raw one, whose edges are sharp.
        const auto endTowards = [&](Index valley, Index step) {
            const float edge = levels[peak] - std::min(deepestEndDb, endShare * depthOf(valley));
            Index frame = peak;
            while (frame + step != valley && levels[frame + step] > edge) {
                frame += step;
            }
            while (frame != peak && decibels(powers[frame]) < edge) {
                frame -= step;
            }
            return frame;
        };
        swells.push_back({{endTowards(turns[turn - 1], -1), endTowards(turns[turn + 1], 1) + 1},
                          peak,
                          std::min(depthOf(turns[turn - 1]), depthOf(turns[turn + 1]))});
    }
    // A steady sound is one that both ends cut off. Nothing shows how far it rose.
    if (swells.empty() && lowest > decibels(0)) {
        swells.push_back({all, std::ranges::max_element(levels) - levels.begin(), leastTurnDb / 2});
    }
    return swells;
}

} // namespace stemma
