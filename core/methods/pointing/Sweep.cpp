#include "core/methods/pointing/Sweep.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/pointing/Catch.h"
#include "core/methods/pointing/Finder.h"

#include <cmath>
#include <ranges>

namespace stemma::pointing {
namespace {

/// Drops the frames in which what is found is more like a sound that it is not.
Matrix withoutRivals(Matrix shares, const Passage& passage, const Query& query,
                     const Matrix& rivals)
{
    if (rivals.rows() == 0 || query.fingerprints.rows() == 0) {
        return shares;
    }
    const Matrix lead =
        frameMeans(difference(passage.likenessTo(rivals), passage.likenessTo(query.fingerprints)),
                   times(times(shares, shares), passage.magnitudes), passage.framesIn(0.2));
    // A rival that is just as like it takes nothing, or another turn of the same sound would go.
    return times(std::move(shares),
                 mapped(lead, [](float by) { return std::clamp(1.5F - 50 * by, 0.0F, 1.0F); }));
}

/// Shares that add up to at most 1, each raised for what those after it will take of it.
void settle(std::vector<Matrix>& all)
{
    Matrix sum = all.front();
    for (const Matrix& shares : all | std::views::drop(1)) {
        addScaled(sum.cells(), shares.cells(), 1);
    }
    sum = mapped(std::move(sum), [](float total) { return std::max(total, 1.0F); });
    Matrix left(sum.rows(), sum.columns(), 1);
    for (Matrix& shares : all | std::views::reverse) {
        const Matrix own = over(shares, sum);
        // Not by much, since a later step may be switched off.
        shares = combined(own, left, [](float share, float free) {
            return std::min(share / std::max(free, 0.5F), 1.0F);
        });
        addScaled(left.cells(), own.cells(), -1);
    }
}

/// One column: whether the sound is there at all, and not just a little of every cell is taken.
Matrix presenceOf(const Matrix& shares, const Passage& passage, const Query& query)
{
    const Matrix isSure = mapped(shares, [](float share) { return share > 0.5F ? 1.0F : 0.0F; });
    const Matrix sure = frameMeans(isSure, times(shares, passage.powers), passage.framesIn(0.05));
    Matrix present = mapped(sure, [](float part) { return part > 0.4F ? 1.0F : 0.0F; });
    addScaled(present.cells(), rowSums(query.placed(&Place::boxed, passage.frames)).cells(), 1);
    return meanOverTime(present, passage.framesIn(0.4));
}

Catch catchOf(const Matrix& shares, const Passage& passage, const Sought& sought,
              const Query& query, const Fit& fit)
{
    const auto cellsOf = std::bind_back(cellsIn, passage.grid, passage.frames);
    const Matrix all = cellsOf(sought.allIn);
    const Matrix allowed =
        times(cellsOf(std::span(&sought.within, 1)), complement(cellsOf(sought.noneIn)));
    const Matrix presence = presenceOf(shares, passage, query);
    Matrix odds = logRatios(shares, complement(shares), 1e-4F);
    for (Index row = 0; row < odds.rows(); ++row) {
        // A doubtful frame is kept out of hearing, for an amount that asks for more.
        const float penalty = presence(row, 0) > 0 ? 0 : -FoundShares::leastLogOdds;
        for (auto&& [value, isAll, isAllowed] :
             std::views::zip(odds.row(row), all.row(row), allowed.row(row))) {
            value = penalty > 0 ? std::min(value, 0.0F) - penalty : value;
            value = isAllowed == 0 ? -HUGE_VALF : isAll > 0 ? HUGE_VALF : value;
        }
    }
    const Matrix isDoubtful = mapped(frameMeans(times(shares, allowed), passage.powers),
                                     [](float share) { return share > 0.02F ? 1.0F : 0.0F; });
    return {fit, passage.frames, odds, passage.magnitudes, isDoubtful.cells()};
}

} // namespace

std::vector<FrameRange> sectionsOf(const Fit& fit)
{
    // As long as the mixtures that the networks were fitted on.
    constexpr double longestSeconds = 20;
    const Range frames{0, fit.components.frames()};
    const Index size = frames.chunkCount(
        frames.chunkCount(std::max(std::lround(longestSeconds / fit.grid.hopSeconds()), 1L)));
    std::vector<FrameRange> sections;
    for (Index number = 0; number < frames.chunkCount(size); ++number) {
        sections.push_back(frames.chunk(number, size));
    }
    return sections;
}

std::vector<DecompositionPtr> sweep(const Analysis& analysis, std::span<const Sought> sounds,
                                    std::span<const FrameRange> sections, const Progress& progress)
{
    const Decomposition& decomposition = *analysis.decomposition;
    const Matrix affinities = analysis.allAffinities(progress.part(0, 0));
    std::vector<Finder> finders;
    for (const Sought& sought : sounds) {
        finders.emplace_back(Query(sought.examples, analysis.grid()), decomposition, affinities,
                             Judges::builtIn());
    }
    std::vector catches(sounds.size(), std::vector<Catch>(sections.size()));
    const auto search = [&](Index section) {
        const Passage passage(analysis.recording(), analysis.grid(), sections[section]);
        std::vector<Matrix> shares;
        for (const auto& [finder, sought] : std::views::zip(finders, sounds)) {
            shares.push_back(
                withoutRivals(finder.sharesIn(passage), passage, finder.query(), sought.rivals));
        }
        settle(shares);
        for (Index sound = 0; sound < std::ssize(sounds); ++sound) {
            catches[sound][section] = catchOf(shares[sound], passage, sounds[sound],
                                              finders[sound].query(), decomposition);
        }
    };
    // Each takes about 100 MB, and uses all threads for most of its work.
    constexpr Index atOnce = 2;
    const Range all{0, std::ssize(sections)};
    for (Index turn = 0; turn < all.chunkCount(atOnce); ++turn) {
        progress.report(turn, all.chunkCount(atOnce));
        const Range some = all.chunk(turn, atOnce);
        parallelFor(some.size(), [&](Index number) { search(some.begin + number); });
    }
    std::vector<DecompositionPtr> found;
    for (Index sound = 0; sound < std::ssize(sounds); ++sound) {
        found.push_back(joined(decomposition, catches[sound], sounds[sound].earlier,
                               finders[sound].query().shares.cells()));
    }
    return found;
}

} // namespace stemma::pointing
