#include "core/methods/layers/SceneCuts.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <ranges>
#include <set>

namespace stemma {
namespace {

Index framesIn(double seconds, const FrameGrid& grid)
{
    return std::max<Index>(1, std::llround(seconds / grid.hopSeconds()));
}

/// Compares the background before and after each quarter of a second.
class BackgroundChanges {
public:
    BackgroundChanges(const LayerPowers& powers, FrameRange frames, const FrameGrid& grid)
        : m_powers(powers), m_frames(frames), m_blockFrames(framesIn(0.25, grid)),
          m_blocks{0, frames.size() / m_blockFrames}, m_all(inBlocks(powers.all)),
          m_background(inBlocks(powers.background))
    {
    }

    /// The frames at which it changes clearly, at least a few seconds from each other and the ends.
    std::set<Index> cuts() const
    {
        constexpr float leastSuddenDb = 6;
        constexpr float leastDb = 9;
        constexpr Index leastBlocks = 12;
        std::vector<std::pair<float, Index>> changes;
        for (Index block = leastBlocks; block <= m_blocks.end - leastBlocks; ++block) {
            // A car that passes is not sudden, and a clap of thunder does not last. The network
            // blurs the edge of a background, so that is sought in all of the sound.
            const float sudden = changeDb(m_all, block, 4);
            if (sudden > leastSuddenDb && changeDb(m_background, block, 16) > leastDb &&
                changeDb(m_background, block, 40) > leastDb) {
                changes.emplace_back(
                    changeDb(m_all, block, 2) + sudden + changeDb(m_background, block, 16), block);
            }
        }
        std::ranges::sort(changes, std::greater());
        std::set<Index> blocks;
        for (const Index block : changes | std::views::values) {
            if (blocks.upper_bound(block - leastBlocks) ==
                blocks.lower_bound(block + leastBlocks)) {
                blocks.insert(block);
            }
        }
        return {std::from_range,
                blocks | std::views::transform([this](Index block) { return frameNear(block); })};
    }

private:
    Matrix inBlocks(const Matrix& powers) const
    {
        Matrix means(m_blocks.size(), LayerPowers::bands);
        for (Index frame = 0; frame < means.rows() * m_blockFrames; ++frame) {
            addScaled(means.row(frame / m_blockFrames), powers.row(m_frames.begin + frame),
                      1 / static_cast<float>(m_blockFrames));
        }
        return means;
    }

    /// The median of each band.
    Matrix usualIn(const Matrix& powers, Range blocks) const
    {
        return quantiles(transposed(powers.rowsIn(blocks.intersection(m_blocks))), std::array{0.5});
    }

    /// What lies this far under the sound nearby may be a trace of that, and is not heard.
    float floorAt(Index block) const
    {
        const Matrix near =
            rowSums(m_all.rowsIn(Range{block, block}.widened(16).intersection(m_blocks)));
        return 1e-4F * std::ranges::max(near.cells()) + 1e-20F;
    }

    /// The mean over the bands in which either is above the floor.
    static float distanceDb(std::span<const float> one, std::span<const float> other, float floor)
    {
        float sum = 0;
        float bands = 1e-3F;
        for (const auto [a, b] : std::views::zip(one, other)) {
            if (std::max(a, b) > floor) {
                sum += 10 * std::abs(std::log10((a + floor) / (b + floor)));
                ++bands;
            }
        }
        return sum / bands;
    }

    float changeDb(const Matrix& powers, Index block, Index reach) const
    {
        return distanceDb(usualIn(powers, {block - reach, block}).cells(),
                          usualIn(powers, {block, block + reach}).cells(), floorAt(block));
    }

    /// How badly a frame suits a background. Other sounds add to that, but cannot take from it.
    float misfitOf(Index frame, const Matrix& background, float floor) const
    {
        float sum = 0;
        for (const auto [heard, usual] :
             std::views::zip(m_powers.all.row(frame), background.cells())) {
            const float above = std::log((heard + floor) / (usual + floor));
            sum += std::max(above / 4, -above);
        }
        return sum;
    }

    /// The frame that best parts what suits the earlier background from what suits the later one.
    Index frameNear(Index block) const
    {
        const Matrix before = usualIn(m_background, {block - 16, block});
        const Matrix after = usualIn(m_background, {block, block + 16});
        const float floor = floorAt(block);
        const Index middle = m_frames.begin + block * m_blockFrames;
        std::pair least{HUGE_VALF, middle};
        float sum = 0;
        for (const Index frame : Range{middle, middle}.widened(5 * m_blockFrames).indices()) {
            least = std::min(least, {sum, frame});
            sum += misfitOf(frame, before, floor) - misfitOf(frame, after, floor);
        }
        return least.second;
    }

    const LayerPowers& m_powers;
    FrameRange m_frames;
    Index m_blockFrames;
    Range m_blocks;
    Matrix m_all; ///< blocks x bands
    Matrix m_background;
};

/// The middle of the second with the least voice and other sound.
Index quietestIn(FrameRange frames, const LayerPowers& powers, const FrameGrid& grid)
{
    const Matrix foreground = excess(powers.all.rowsIn(frames), powers.background.rowsIn(frames));
    const Matrix levels =
        smoothed(squareRoots(transposed(rowSums(foreground))), framesIn(0.5, grid));
    return frames.begin + (std::ranges::min_element(levels.cells()) - levels.cells().begin());
}

} // namespace

Index LayerPowers::bandAt(double hz)
{
    return static_cast<Index>(std::clamp(1.3 * std::log2((hz + 1) / 40), 0.0, bands - 1.0));
}

FrameRange soundingIn(FrameRange frames, const Recording& recording, const FrameGrid& grid)
{
    // 80 dB under the peak, which the dither of 16 bits is too.
    const double least = 1e-8 * std::pow(recording.peak(), 2) * grid.windowSamples();
    const auto isSilent = [&](Index frame) {
        const SampleRange under = grid.samplesUnder({frame, frame + 1});
        return recording.energyIn(under.intersection({0, recording.length()})) <= least;
    };
    while (!frames.empty() && isSilent(frames.begin)) {
        ++frames.begin;
    }
    while (!frames.empty() && isSilent(frames.end - 1)) {
        --frames.end;
    }
    return frames;
}

std::vector<FrameRange> findScenes(const Recording& recording, const FrameGrid& grid,
                                   const LayerPowers& powers, double longestSeconds)
{
    // In a clip, a steady sound that starts is one of its sounds.
    constexpr double clipSeconds = 16;
    const FrameRange all{0, powers.background.rows()};
    const FrameRange sounding = soundingIn(all, recording, grid);
    std::set<Index> ends;
    if (sounding.size() > framesIn(clipSeconds, grid)) {
        ends = BackgroundChanges(powers, sounding, grid).cuts();
    }
    ends.insert(sounding.end);

    const Index longest = std::max<Index>(framesIn(longestSeconds, grid), 12);
    std::vector<FrameRange> scenes;
    for (Index begin = sounding.begin; const Index end : ends) {
        while (begin < end) {
            FrameRange scene = soundingIn({begin, end}, recording, grid);
            if (scene.size() > longest) {
                const Index last = std::min(5 * longest / 6, scene.size() - longest / 3);
                scene.end = quietestIn(Range{longest / 2, last}.shifted(scene.begin), powers, grid);
            }
            begin = scene.end;
            scenes.push_back(soundingIn(scene, recording, grid));
        }
    }
    std::erase_if(scenes, [](FrameRange scene) { return scene.empty(); });
    return scenes.empty() ? std::vector{all} : scenes;
}

} // namespace stemma
