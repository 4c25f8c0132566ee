#include "core/methods/features/Outlines.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numeric>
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

Matrix layersOf(const Signatures& signatures)
{
    Matrix layers(std::ssize(signatures.layers), kindCount);
    for (Index component = 0; const Kind layer : signatures.layers) {
        layers(component++, std::to_underlying(layer)) = 1;
    }
    return layers;
}

Matrix prominencesOf(const Matrix& activations)
{
    const Matrix levels = rowSums(activations);
    const float usual = quantiles(transposed(levels), std::array{0.5})(0, 0) + 1e-20F;
    // The sums of a component's activations, of their squares, and of their products with the
    // level.
    Table<double> sums(3, activations.columns(), 1e-30);
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        for (Index component = 0; const double activation : activations.row(frame)) {
            sums(0, component) += activation;
            sums(1, component) += activation * activation;
            sums(2, component++) += activation * levels(frame, 0);
        }
    }
    Matrix prominences(activations.columns(), 3);
    for (Index component = 0; component < prominences.rows(); ++component) {
        prominences(component, 0) =
            static_cast<float>(sums(1, component) / sums(0, component) / usual);
        prominences(component, 1) = static_cast<float>(sums(1, component) / sums(2, component));
        prominences(component, 2) =
            static_cast<float>(sums(2, component) / sums(0, component) / usual);
    }
    return logarithms(mapped(prominences, [](float ratio) { return std::min(ratio, 30.0F); }),
                      0.002F);
}

} // namespace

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
    Outlines outlines{withUnitSum(spectraInCells(components.spectra(), grid.binWidthHz())),
                      withUnitSum(envelopesInSteps(components, grid.hopSeconds(), draw)),
                      columnOf(components.balances()),
                      {components.weights().begin(), components.weights().end()}};
    if (!signatures.layers.empty()) {
        const Signatures all = signatures.extendedTo(components.count());
        outlines.layers = layersOf(all);
        outlines.fingerprints = all.fingerprints;
        outlines.shares = all.shares;
        outlines.prominences = prominencesOf(components.activations());
    }
    return outlines;
}

Matrix traitsOf(const Components& components, const Signatures& signatures)
{
    if (signatures.layers.empty()) {
        return {};
    }
    const Signatures all = signatures.extendedTo(components.count());
    const Matrix prominences = prominencesOf(components.activations());
    return transposed(stacked(stacked(transposed(layersOf(all)), transposed(all.shares)),
                              transposed(prominences)));
}

Components withoutSilence(const Components& components)
{
    const Matrix& all = components.activations();
    const Matrix levels = rowSums(all);
    const float least = 1e-4F * std::ranges::max(levels.cells());
    std::vector<Index> frames = Range{0, all.rows()}.indices();
    std::erase_if(frames, [&](Index frame) { return levels(frame, 0) < least; });
    Matrix sounding(std::ssize(frames), all.columns());
    for (Index row = 0; row < sounding.rows(); ++row) {
        std::ranges::copy(all.row(frames[row]), sounding.row(row).begin());
    }
    return Components({std::move(sounding), components.spectra()}, components.balances());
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
