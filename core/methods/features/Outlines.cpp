#include "core/methods/features/Outlines.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

namespace stemma {
namespace {

constexpr Index stepsPerExcerpt = 64;
constexpr double evenTopHz = Outlines::evenCells * Outlines::cellHz;

double logIntervalPerCell()
{
    return std::log(Outlines::topHz / evenTopHz) / (Outlines::cells - Outlines::evenCells);
}

Matrix spectraInCells(const Matrix& spectra, double binWidthHz)
{
    std::vector<double> edges(Outlines::cells + 1);
    for (Index edge = 1; edge < Outlines::cells; ++edge) {
        // A bin reaches half of its width to either side of its frequency.
        edges[edge] = Outlines::hzAt(static_cast<double>(edge)) / binWidthHz + 0.5;
    }
    edges.back() = static_cast<double>(spectra.columns());
    return rebinned(spectra, edges);
}

/// Each pick adds most to the sum of the roots of what is covered of each component, which
/// favours the components that are covered least.
std::vector<FrameRange> tellingExcerpts(const Components& components, Index framesEach, Index count,
                                        Index draw)
{
    const FrameRange all{0, components.frames()};
    Matrix sums(all.chunkCount(framesEach), components.count());
    for (Index frame = 0; frame < all.end; ++frame) {
        addScaled(sums.row(frame / framesEach), components.activations().row(frame), 1);
    }
    std::vector<float> covered(components.count());
    std::vector<FrameRange> excerpts;
    for (Index pick = 0; pick < (draw + 1) * count; ++pick) {
        if (pick % count == 0) {
            excerpts.clear();
            std::ranges::fill(covered, 0.0F);
        }
        Matrix ifAdded = sums;
        for (Index excerpt = 0; excerpt < sums.rows(); ++excerpt) {
            addScaled(ifAdded.row(excerpt), covered, 1);
        }
        const Matrix merits = rowSums(squareRoots(std::move(ifAdded)));
        const Index best = std::ranges::max_element(merits.cells()) - merits.cells().begin();
        excerpts.push_back(all.chunk(best, framesEach));
        addScaled(covered, sums.row(best), 1);
        std::ranges::fill(sums.row(best), 0.0F);
    }
    std::ranges::sort(excerpts, {}, &FrameRange::begin);
    return excerpts;
}

Matrix envelopesInSteps(const Components& components, double hopSeconds, Index draw)
{
    // Dividing frames smooths some steps more than others, which a near fit is not worth.
    const double exactly = Outlines::stepSeconds / hopSeconds;
    const double framesPerStep = std::abs(exactly - 1) < 0.1 ? 1 : exactly;
    const auto framesEach = static_cast<Index>(std::ceil(stepsPerExcerpt * framesPerStep));
    const Index count = Outlines::mostSteps / stepsPerExcerpt;
    const std::vector<FrameRange> excerpts =
        components.frames() > count * framesEach
            ? tellingExcerpts(components, framesEach, count, draw)
            : std::vector<FrameRange>{{0, components.frames()}};
    Index frames = 0;
    for (const FrameRange excerpt : excerpts) {
        frames += excerpt.size();
    }
    Matrix joined(frames, components.count());
    auto next = joined.cells().begin();
    for (const FrameRange excerpt : excerpts) {
        next = std::copy_n(&components.activations()(excerpt.begin, 0),
                           excerpt.size() * components.count(), next);
    }

    const auto steps = std::clamp<Index>(std::llround(static_cast<double>(frames) / framesPerStep),
                                         1, Outlines::mostSteps);
    std::vector<double> edges(steps + 1);
    for (Index edge = 0; edge <= steps; ++edge) {
        edges[edge] = static_cast<double>(edge * frames) / static_cast<double>(steps);
    }
    return rebinned(transposed(joined), edges);
}

/// All that has a row for each component.
auto tablesOf(auto& outlines)
{
    auto& [layers, fingerprints, shares, prominences] = outlines.signatures;
    return std::array{&outlines.spectra, &outlines.envelopes, &outlines.balances,
                      &layers,           &fingerprints,       &shares,
                      &prominences};
}

} // namespace

Outlines Outlines::pooledBy(const Matrix& shares) const
{
    Outlines pooled = *this;
    for (Matrix* rows : tablesOf(pooled)) {
        if (rows->rows() > 0) {
            *rows = product(shares, *rows);
        }
    }
    return pooled;
}

Outlines Outlines::followedBy(const Outlines& more) const
{
    Outlines all = *this;
    for (const auto [rows, further] : std::views::zip(tablesOf(all), tablesOf(more))) {
        *rows = stacked(*rows, *further);
    }
    return all;
}

double Outlines::cellAt(double hz)
{
    return hz < evenTopHz ? hz / cellHz
                          : evenCells + std::log(hz / evenTopHz) / logIntervalPerCell();
}

double Outlines::hzAt(double cell)
{
    return cell < evenCells ? cell * cellHz
                            : evenTopHz * std::exp((cell - evenCells) * logIntervalPerCell());
}

Index outlineDraws(const Components& components, const FrameGrid& grid)
{
    constexpr Index most = 6;
    const double steps =
        static_cast<double>(components.frames()) * grid.hopSeconds() / Outlines::stepSeconds;
    return std::clamp<Index>(static_cast<Index>(steps) / (2 * Outlines::mostSteps), 1, most);
}

Outlines outlinesOf(const Components& components, const FrameGrid& grid, Index draw,
                    const Signatures& signatures)
{
    return {withUnitSum(spectraInCells(components.spectra(), grid.binWidthHz())),
            withUnitSum(envelopesInSteps(components, grid.hopSeconds(), draw)),
            columnOf(components.balances()),
            {components.weights().begin(), components.weights().end()},
            signatures};
}

Components withoutSilence(const Components& components)
{
    const Matrix& all = components.activations();
    const Matrix levels = rowSums(all);
    const float least = 1e-4F * std::ranges::max(levels.cells());
    std::vector<Index> frames = Range{0, all.rows()}.indices();
    std::erase_if(frames, [&](Index frame) { return levels(frame, 0) < least; });
    return Components({all.rowsAt(frames), components.spectra()}, components.balances());
}

double salienceTiltAt(double hz)
{
    constexpr double cornerHz = 500;
    return 1 / std::sqrt(1 + hz / cornerHz);
}

std::vector<double> saliencesOf(const Components& components, const FrameGrid& grid)
{
    std::vector<double> tilt(components.bins());
    for (Index bin = 0; bin < components.bins(); ++bin) {
        tilt[bin] = salienceTiltAt(static_cast<double>(bin) * grid.binWidthHz());
    }
    std::vector<double> saliences = components.weights();
    for (int component = 0; component < components.count(); ++component) {
        saliences[component] *= std::inner_product(
            tilt.begin(), tilt.end(), components.spectra().row(component).begin(), 0.0);
    }
    const double total = std::accumulate(saliences.begin(), saliences.end(), 0.0);
    for (double& salience : saliences) {
        salience /= total;
    }
    return saliences;
}

} // namespace stemma
