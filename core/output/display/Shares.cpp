#include "core/output/display/Shares.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/output/display/PointShares.h"
#include "core/output/display/RowSampler.h"
#include "core/output/display/ShadeKernel.h"

namespace stemma {
namespace {

/// The indices from 0 to `count` for which `inside` holds. They are consecutive.
template <typename Inside>
Range indicesWhere(int count, Inside inside)
{
    Range found;
    for (int index = 0; index < count; ++index) {
        if (inside(index)) {
            found = {found.empty() ? index : found.begin, index + 1};
        }
    }
    return found;
}

/// The strongest in the column, like its levels; interpolated where it lies between frames.
void activationsIn(const Region& region, double firstSample, double endSample, std::span<float> out)
{
    const Matrix& activations = region.analysis->components().activations();
    const FrameGrid& grid = region.analysis->grid();
    if (endSample - firstSample >= grid.hopSamples()) {
        for (Index frame = region.frameAt(firstSample); frame <= region.frameAt(endSample);
             ++frame) {
            raiseTo(out, activations.row(frame));
        }
        return;
    }
    const double centre = (firstSample + endSample) / 2 - static_cast<double>(region.offset);
    const double frame = std::clamp(grid.frameAt(centre / grid.rateHz()), 0.0,
                                    static_cast<double>(activations.rows() - 1));
    const auto fraction = static_cast<float>(frame - std::floor(frame));
    addScaled(out, activations.row(static_cast<Index>(frame)), 1 - fraction);
    addScaled(out, activations.row(static_cast<Index>(std::ceil(frame))), fraction);
}

} // namespace

ComponentShares::ComponentShares(const Document& document, const Viewport& viewport)
{
    for (const Layer& layer : document.layers()) {
        const Area& area = layer.region->area;
        const Range columns = indicesWhere(viewport.columns, [&](int column) {
            return viewport.sampleAt(column + 1) > static_cast<double>(area.samples.begin) &&
                   viewport.sampleAt(column) < static_cast<double>(area.samples.end);
        });
        const Range rows = indicesWhere(viewport.rows, [&](int row) {
            return viewport.hzAt(row) > area.lowHz && viewport.hzAt(row + 1) < area.highHz;
        });
        const Components& components = layer.region->analysis->components();
        if (components.segments() != nullptr) {
            m_patches.push_back({layer.firstComponent,
                                 columns,
                                 {},
                                 {},
                                 ownersOfPixels(*layer.region, viewport, columns, rows),
                                 rows.begin});
            continue;
        }
        Patch patch{layer.firstComponent, columns,
                    Matrix(components.count(), paddedRows(viewport.rows)),
                    Matrix(columns.size(), components.count())};
        const RowSampler sampler(viewport, components.bins());
        for (int component = 0; component < components.count(); ++component) {
            const auto spectrum = patch.spectra.row(component);
            sampler.sample(components.spectra().row(component), spectrum);
            std::ranges::fill(spectrum.first(rows.begin), 0.0F);
            std::ranges::fill(spectrum.subspan(rows.end), 0.0F);
        }
        for (Index column = columns.begin; column < columns.end; ++column) {
            const auto left = static_cast<double>(column);
            activationsIn(*layer.region, viewport.sampleAt(left), viewport.sampleAt(left + 1),
                          patch.activations.row(column - columns.begin));
        }
        m_patches.push_back(std::move(patch));
    }
}

void ComponentShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    // Under any sound that shows, so the rest owns just the points that no region covers.
    constexpr float faint = 1e-11F;
    std::ranges::fill(amplitudes.cells(), 0.0F);
    std::ranges::fill(amplitudes.row(groupOfPart.back()), faint);
    for (const Patch& patch : m_patches) {
        if (!patch.columns.contains(column)) {
            continue;
        }
        if (patch.owners.rows() > 0) {
            addOwners(patch, column, groupOfPart, amplitudes);
            continue;
        }
        const auto activations = patch.activations.row(column - patch.columns.begin);
        const Index count = std::ssize(activations);
        Table<ScaledRow> terms(amplitudes.rows(), count);
        std::vector<Index> used(amplitudes.rows());
        for (Index leaf = 0; leaf < count; ++leaf) {
            const int group = groupOfPart[patch.firstComponent + leaf];
            terms(group, used[group]++) = {patch.spectra.row(leaf).data(), activations[leaf]};
        }
        for (Index group = 0; group < amplitudes.rows(); ++group) {
            addScaledRows(amplitudes.row(group), terms.row(group).first(used[group]));
        }
    }
}

void ComponentShares::addOwners(const Patch& patch, int column, std::span<const int> groupOfPart,
                                Matrix& amplitudes)
{
    Index row = patch.firstRow;
    for (const Owners& owners : patch.owners.row(column - patch.columns.begin)) {
        for (const auto& [segment, share] : owners.parts()) {
            amplitudes(groupOfPart[patch.firstComponent + segment], row) += share;
        }
        ++row;
    }
}

IdealShares::IdealShares(std::vector<Levels> references, IdealMask kind)
    : m_references(std::move(references)), m_kind(kind)
{
}

void IdealShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    Matrix ideal(std::ssize(m_references), amplitudes.columns());
    for (Index reference = 0; reference < ideal.rows(); ++reference) {
        std::ranges::transform(
            m_references[reference].cells.row(column), ideal.row(reference).begin(),
            [](float level) { return std::pow(10.0F, level / (20 * levelsPerDb)); });
    }
    makeIdealMasks(m_kind, ideal);
    std::ranges::fill(amplitudes.cells(), 0.0F);
    for (Index reference = 0; reference < ideal.rows(); ++reference) {
        addScaled(amplitudes.row(groupOfPart[reference]), ideal.row(reference), 1);
    }
    raiseToPower(amplitudes.cells(), 0.5F);
}

OverlayShares::OverlayShares(ComponentShares components, std::vector<int> chosen,
                             std::vector<Levels> references, int reference)
    : m_components(std::move(components)), m_chosen(std::move(chosen)),
      m_isReference(references.size()), m_ideal(std::move(references), IdealMask::Binary)
{
    m_isReference.at(reference) = 1;
}

void OverlayShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    Matrix chosen(2, amplitudes.columns());
    Matrix ideal(2, amplitudes.columns());
    m_components.column(column, m_chosen, chosen);
    m_ideal.column(column, m_isReference, ideal);
    std::ranges::fill(amplitudes.cells(), 0.0F);
    for (Index row = 0; row < amplitudes.columns(); ++row) {
        const int part = (chosen(1, row) > chosen(0, row) ? OnlyChosen : Neither) +
                         (ideal(1, row) > ideal(0, row) ? OnlyIdeal : Neither);
        amplitudes(groupOfPart[part], row) = 1;
    }
}

std::optional<int> componentAt(const Document& document, double sample, double hz)
{
    for (const Layer& layer : document.layers()) {
        const Region& region = *layer.region;
        if (!region.area.samples.contains(static_cast<Index>(sample)) || hz < region.area.lowHz ||
            hz > region.area.highHz) {
            continue;
        }
        const Components& components = region.analysis->components();
        const Index bin = std::min<Index>(std::llround(hz / region.analysis->grid().binWidthHz()),
                                          components.bins() - 1);
        std::vector<float> onlyBin(components.bins());
        onlyBin[bin] = 1;
        const std::vector<float> strengths = components.sumsUnder(region.frameAt(sample), onlyBin);
        // The strongest source first: it may be made of many small components.
        const std::vector<int> owners = document.sourceIndexOfComponents();
        std::vector<float> ofSource(document.sources().size());
        for (int leaf = 0; leaf < components.count(); ++leaf) {
            ofSource[owners[layer.firstComponent + leaf]] += strengths[leaf];
        }
        return layer.firstComponent +
               std::ranges::max(layer.tree().leaves(layer.tree().root()), {}, [&](int leaf) {
                   return std::pair(ofSource[owners[layer.firstComponent + leaf]], strengths[leaf]);
               });
    }
    return std::nullopt;
}

} // namespace stemma
