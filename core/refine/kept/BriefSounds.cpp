#include "core/refine/kept/BriefSounds.h"

#include "core/dsp/Rows.h"

#include <map>
#include <ranges>

namespace stemma {
namespace {

/// In a shorter area, every sound has enough of the whole to get components of its own.
constexpr Index shortestSeconds = 30;
/// A component is brief if it is heard for at most this long, and a fifth of the area.
constexpr Index briefSeconds = 60;
/// Of all that is kept. Beyond it, the briefest components go first.
constexpr Index mostSeconds = 180;
/// -40 dB, against the component's own peak.
constexpr float leastHeard = 0.01F;

using Stretches = std::vector<SampleRange>;

/// Stretches come in the order of their beginnings.
void extend(Stretches& stretches, SampleRange next, Index longestGap)
{
    if (!stretches.empty() && next.begin <= stretches.back().end + longestGap) {
        stretches.back().end = std::max(stretches.back().end, next.end);
    } else if (!next.empty()) {
        stretches.push_back(next);
    }
}

Stretches united(const Stretches& first, const Stretches& second)
{
    Stretches sorted;
    std::ranges::merge(first, second, std::back_inserter(sorted), {}, &Range::begin, &Range::begin);
    Stretches all;
    for (const SampleRange stretch : sorted) {
        extend(all, stretch, 0);
    }
    return all;
}

Index lengthOf(const Stretches& stretches)
{
    return std::ranges::fold_left(stretches | std::views::transform(&Range::size), Index{0},
                                  std::plus());
}

/// For each component, when it is heard within some samples.
std::vector<Stretches> stretchesIn(const Region& region, SampleRange samples)
{
    const Matrix& activations = region.analysis->components().activations();
    const FrameGrid& grid = region.analysis->grid();
    std::vector<float> peaks(activations.columns());
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        raiseTo(peaks, activations.row(frame));
    }
    std::vector<Stretches> heard(peaks.size());
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        const SampleRange under =
            samples.intersection(grid.samplesUnder({frame, frame + 1}).shifted(region.offset));
        for (Index leaf = 0; leaf < activations.columns() && !under.empty(); ++leaf) {
            if (activations(frame, leaf) > leastHeard * peaks[leaf]) {
                extend(heard[leaf], under, grid.rateHz());
            }
        }
    }
    return heard;
}

/// The strongest leaves of each stretch.
std::vector<NodeId> seedsOf(const KeptSound& sound, const Region& region)
{
    constexpr int mostEach = 12;
    std::set<NodeId> seeds;
    for (const SampleRange stretch : sound.stretches) {
        const Matrix sums = columnSums(
            region.analysis->components().activations().rowsIn(region.framesOf(stretch)));
        std::vector<NodeId> leaves = sound.leaves;
        std::ranges::stable_sort(leaves, std::greater(),
                                 [&](NodeId leaf) { return sums(0, leaf); });
        seeds.insert_range(leaves | std::views::take(mostEach));
    }
    return {seeds.begin(), seeds.end()};
}

} // namespace

std::vector<KeptSound> pinnedBriefSounds(const Step& step, const Area& area)
{
    const Region& region = *step.region();
    const Index rateHz = region.analysis->grid().rateHz();
    std::vector leaves(std::from_range, step.tree().leaves(step.tree().root()));
    std::erase_if(leaves, [&](NodeId leaf) { return step.holderOf(leaf) == 0; });
    if (leaves.empty() || area.samples.size() < shortestSeconds * rateHz) {
        return {};
    }
    const std::vector<Stretches> heard =
        stretchesIn(region, region.area.samples.intersection(area.samples));
    const auto timeOf = [&](NodeId leaf) { return lengthOf(heard[leaf]); };
    std::erase_if(leaves, [&](NodeId leaf) {
        return heard[leaf].empty() ||
               timeOf(leaf) > std::min(briefSeconds * rateHz, area.samples.size() / 5);
    });
    std::ranges::stable_sort(leaves, {}, timeOf);

    std::map<SourceId, KeptSound> sounds;
    Stretches all;
    for (const NodeId leaf : leaves) {
        Stretches more = united(all, heard[leaf]);
        if (lengthOf(more) <= std::min(mostSeconds * rateHz, area.samples.size() / 4)) {
            all = std::move(more);
            const SourceId id = step.holderOf(leaf);
            const KeptSound none{id, region.analysis, region.offset, region.area.lowHz,
                                 region.area.highHz};
            KeptSound& sound = sounds.try_emplace(id, none).first->second;
            sound.stretches = united(sound.stretches, heard[leaf]);
            sound.leaves.push_back(leaf);
        }
    }
    for (KeptSound& sound : sounds | std::views::values) {
        sound.seeds = seedsOf(sound, region);
    }
    return sounds | std::views::values | std::ranges::to<std::vector>();
}

} // namespace stemma
