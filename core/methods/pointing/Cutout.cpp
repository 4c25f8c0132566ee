#include "core/methods/pointing/Cutout.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/pointing/Catch.h"
#include "core/methods/pointing/Finder.h"
#include "core/methods/pointing/Sweep.h"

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

/// Whether the sound that is meant is the voice, or a background that goes on around the shape.
bool belongs(const Query& query, const Passage& passage, const Matrix& shares)
{
    const auto isMostly = [&](Kind kind) {
        return query.shares(0, std::to_underlying(kind)) > 0.7F;
    };
    const Matrix during = mapped(rowSums(query.placed(&Place::boxed, passage.frames)),
                                 [](float cells) { return cells > 0 ? 1.0F : 0.0F; });
    const Matrix energies = rowSums(times(times(shares, shares), passage.powers));
    return isMostly(Kind::Voice) ||
           (isMostly(Kind::Background) &&
            meanOf(energies, complement(during)) > meanOf(energies, during) / 2);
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
    const auto meets = [&](FrameRange frames) {
        return std::ranges::any_of(isInverse ? lasting : shape, [&](const Area& box) {
            return !grid.framesOver(box.samples).intersection(frames).empty();
        });
    };
    std::vector<FrameRange> sections = sectionsOf(decomposition);
    std::erase_if(sections, std::not_fn(meets));
    std::vector<Catch> catches;
    const auto take = [&](FrameRange frames, const Matrix& shares, const Matrix& magnitudes) {
        catches.emplace_back(decomposition, frames,
                             oddsOf(shares, softCellsIn(shape, grid, frames), isInverse,
                                    cellsIn(lasting, grid, frames)),
                             magnitudes);
    };
    const std::array<float, kindCount> plainSound{0, 0, 1};
    if (what == Cutout::What::All) {
        const Bands bands(grid.bins(), bandResolution);
        for (const FrameRange section : sections) {
            const FrameRange frames = section.intersection(grid.framesOver(lasting[0].samples));
            take(frames, Matrix(frames.size(), bands.count(), 1),
                 magnitudeSpectrogram(analysis.recording(), grid, frames.indices(), {bands},
                                      progress));
        }
        return joined(decomposition, catches, nullptr, plainSound);
    }

    const Passage near = passageAround(analysis.recording(), grid, shape);
    progress.report(0.5);
    const Matrix affinities = analysis.allAffinities(progress.part(0.5, 0.5));
    const Finder finder(Query({exampleIn(near, shape, false, Judges::builtIn())}, grid),
                        decomposition, affinities, Judges::builtIn());
    const Matrix found = finder.sharesIn(near);
    const bool isSpared = what == Cutout::What::Foreign && belongs(finder.query(), near, found);
    const auto takeFrom = [&](const Passage& passage, Matrix shares) {
        if (what == Cutout::What::Foreign) {
            const Matrix& other = passage.shareOf(Kind::Sound);
            // A shape may hold a second foreign sound, beside the one that it points at.
            shares = combined(std::move(shares), other, [=](float meant, float sound) {
                return isSpared ? sound : std::max(meant, sound * sound);
            });
        }
        // Only what lies outside the shape is beyond the reach of an amount.
        take(passage.frames,
             mapped(std::move(shares),
                    [](float share) { return std::clamp(share, 1e-4F, 1 - 1e-4F); }),
             passage.magnitudes);
    };
    if (near.frames.hull(grid.framesOver(lasting[0].samples)) == near.frames) {
        takeFrom(near, found);
        sections.clear();
    }
    for (const FrameRange section : sections) {
        progress.part(0.5, 1).report(std::ssize(catches), std::ssize(sections));
        const Passage passage(analysis.recording(), grid, section);
        takeFrom(passage, finder.sharesIn(passage));
    }
    return joined(decomposition, catches, nullptr,
                  what == Cutout::What::Meant && !isInverse ? finder.query().shares.cells()
                                                            : std::span<const float>(plainSound));
}

} // namespace stemma::pointing
