#include "core/methods/pointing/Cutout.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/pointing/Catch.h"
#include "core/methods/pointing/Finder.h"
#include "core/methods/pointing/Intruder.h"

#include <cmath>

namespace stemma::pointing {
namespace {

/// 1 in the shape's cells, and a half in those that touch them.
Matrix softCellsIn(const Shape& shape, const FrameGrid& grid, FrameRange frames)
{
    const Matrix wide = cellsIn(shape, grid, frames.widened(1));
    Matrix cells = mapped(smoothed(meanOverTime(wide, 1), 1),
                          [](float near) { return near > 0.01F ? 0.5F : 0; });
    raiseTo(cells.cells(), wide.cells());
    return cells.rowsIn({1, 1 + frames.size()});
}

/// The frames of a shape, in stretches of at most 20 s. Those that it misses are left out.
std::vector<FrameRange> partsOf(const Shape& shape, const Fit& fit)
{
    const FrameRange all =
        fit.grid.framesOver(hullOf(shape).samples).intersection({0, fit.components.frames()});
    const Index count = all.chunkCount(std::lround(20 / fit.grid.hopSeconds()));
    std::vector<FrameRange> parts;
    for (Index part = 0; part < count; ++part) {
        const FrameRange frames = all.chunk(part, all.chunkCount(count));
        if (std::ranges::any_of(shape, [&](const Area& box) {
                return !fit.grid.framesOver(box.samples).intersection(frames).empty();
            })) {
            parts.push_back(frames);
        }
    }
    return parts;
}

/// From the share of each cell that is the sound, and the shape's cover of it.
Matrix oddsOf(const Matrix& shares, const Matrix& cover, bool isInverse, const Matrix& during)
{
    Matrix taken = times(shares, cover);
    taken = isInverse ? times(complement(std::move(taken)), during) : taken;
    return mapped(std::move(taken),
                  [](float share) { return std::log(share) - std::log1p(-share); });
}

} // namespace

DecompositionPtr cutOut(const Analysis& analysis, const Cutout& cutout, const Progress& progress)
{
    const auto& [shape, what, isInverse] = cutout;
    const Decomposition& decomposition = *analysis.decomposition;
    const FrameGrid& grid = analysis.grid();
    const Shape lasting{{hullOf(shape).samples, 0, grid.rateHz() / 2.0, {}}};
    const std::vector<FrameRange> parts = partsOf(isInverse ? lasting : shape, decomposition);
    std::vector<Catch> catches;
    const auto take = [&](FrameRange frames, const Matrix& shares, const Matrix& magnitudes) {
        catches.emplace_back(decomposition, frames,
                             oddsOf(shares, softCellsIn(shape, grid, frames), isInverse,
                                    cellsIn(lasting, grid, frames)),
                             magnitudes);
    };
    // Only what lies outside the shape is beyond the reach of an amount.
    const auto takeLikely = [&](FrameRange frames, const Matrix& shares, const Passage& passage) {
        const FrameRange rows = frames.shifted(-passage.frames.begin);
        take(frames,
             mapped(shares.rowsIn(rows),
                    [](float share) { return std::clamp(share, 1e-4F, 1 - 1e-4F); }),
             passage.magnitudes.rowsIn(rows));
    };
    const auto addParts = [&](auto takeFrom) {
        for (const FrameRange frames : parts) {
            progress.report(std::ssize(catches), std::ssize(parts));
            takeFrom(frames);
        }
    };
    Matrix layers = rowOf(std::array{0.0F, 0.0F, 1.0F});
    const Recording& recording = analysis.recording();
    if (what == Cutout::What::All) {
        const Bands bands(grid.bins(), bandResolution);
        addParts([&](FrameRange frames) {
            take(frames, Matrix(frames.size(), bands.count(), 1),
                 magnitudeSpectrogram(recording, grid, frames.indices(), {bands}));
        });
    } else if (what == Cutout::What::Foreign) {
        addParts([&](FrameRange frames) {
            // The flanks are context enough, and the user is waiting.
            const Passage passage = flanked(recording, grid, grid.samplesUnder(frames), 0);
            const Matrix boxed = cellsIn(shape, grid, passage.frames);
            takeLikely(frames,
                       sumOf(boxed) > 0 ? intruderIn(passage, boxed, Judges::builtIn()) : boxed,
                       passage);
        });
    } else {
        const Passage near = passageAround(recording, grid, shape);
        const Matrix affinities = analysis.allAffinities(progress.part(0, 0));
        const Finder finder(Query({exampleIn(near, shape, false, Judges::builtIn())}, grid),
                            decomposition, affinities, Judges::builtIn());
        addParts([&](FrameRange frames) {
            const Passage passage =
                near.frames.hull(frames) == near.frames ? near : Passage(recording, grid, frames);
            takeLikely(frames, finder.sharesIn(passage), passage);
        });
        layers = isInverse ? layers : finder.query().shares;
    }
    return joined(decomposition, catches, nullptr, layers.cells());
}

} // namespace stemma::pointing
