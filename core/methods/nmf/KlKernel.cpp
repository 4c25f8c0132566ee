#include "core/methods/nmf/KlKernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/methods/nmf/KlKernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace stemma::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr Tag d;
constexpr Index lanes = hn::MaxLanes(d);

// Twelve sums, three operands and one broadcast fill the sixteen registers of AVX2 and SSE.
constexpr Index tileRows = 4;
constexpr Index tileVectors = lanes == 1 ? 4 : 3;
constexpr Index width = tileVectors * lanes;
static_assert(width % tileRows == 0);

// Data rows between the two products. Their quotients and both factors' panels stay in L1.
constexpr Index blockRows = 48;
constexpr Index blockPanels = blockRows / width;

/// The last panel may need fewer vectors than the others.
template <Index Vectors>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array would be compiled for another CPU target
using Tile = Vector[tileRows][Vectors];

/// Calls `visit(vector, offset)`, where the offset is that of a tile stored as rows of a panel.
template <Index Vectors, typename Visit>
HWY_INLINE void forEachInTile(Tile<Vectors>& tile, const Visit& visit)
{
#pragma GCC unroll 4
    for (Index row = 0; row < tileRows; ++row) {
#pragma GCC unroll 4
        for (Index vector = 0; vector < Vectors; ++vector) {
            visit(tile[row][vector], row * width + vector * lanes);
        }
    }
}

/// tile[row] += the sum over steps of scalars[step, row] * panel[step]
template <Index StepStride, Index RowStride, Index Vectors>
HWY_INLINE void accumulate(Tile<Vectors>& tile, const float* scalars, const float* panel,
                           Index steps)
{
#pragma GCC unroll 2
    for (Index step = 0; step < steps; ++step, scalars += StepStride, panel += width) {
#pragma GCC unroll 4
        for (Index row = 0; row < tileRows; ++row) {
            const Vector scalar = hn::Set(d, scalars[row * RowStride]);
#pragma GCC unroll 4
            for (Index vector = 0; vector < Vectors; ++vector) {
                tile[row][vector] =
                    hn::MulAdd(scalar, hn::Load(d, panel + vector * lanes), tile[row][vector]);
            }
        }
    }
}

/// Forms the model under one panel of `other`, a tile at a time and in registers only, and calls
/// `visit(model, offset)` on each of its vectors.
template <Index Vectors, typename Visit>
HWY_INLINE void forEachModelVector(const float* other, Index otherColumns, const float* factor,
                                   Index components, const Visit& visit)
{
    for (Index row = 0; row < otherColumns; row += tileRows) {
        Tile<Vectors> model;
        forEachInTile<Vectors>(model, [](Vector& sum, Index)
                                          HWY_ATTR { sum = hn::Set(d, leastMagnitude); });
        accumulate<width, 1, Vectors>(model, other + row, factor, components);
        forEachInTile<Vectors>(model, [&](Vector& sum, Index offset)
                                          HWY_ATTR { visit(sum, row * width + offset); });
    }
}

/// Moves the factor on along its last step, by about (factor / previous) ^ momentum. The Padé form
/// of that power needs one division and no logarithm.
void extrapolate(float* factor, float* previous, Range cells, float momentum)
{
    const Vector more = hn::Set(d, 1 + momentum);
    const Vector less = hn::Set(d, 1 - momentum);
    const Vector least = hn::Set(d, leastFactor);
    for (Index cell = cells.begin; cell < cells.end; cell += lanes) {
        const Vector now = hn::Max(hn::Load(d, factor + cell), least);
        const Vector before = hn::Load(d, previous + cell);
        const Vector ratio = (more * now + less * before) / (less * now + more * before);
        hn::Store(now, d, previous + cell);
        hn::Store(now * hn::Min(hn::Max(ratio, hn::Set(d, 0.25F)), hn::Set(d, 4.0F)), d,
                  factor + cell);
    }
}

/// numerators += other * (data / model)
template <Index Vectors>
void addNumerators(const KlUpdate& update, Index panel, Range otherPanels, float* numerators)
{
    if constexpr (Vectors > 1) {
        if (update.factor.columnsOf(panel).size() <= (Vectors - 1) * lanes) {
            addNumerators<Vectors - 1>(update, panel, otherPanels, numerators);
            return;
        }
    }
    const Index components = update.factor.rows();
    HWY_ALIGN std::array<float, blockRows * width> storage;
    float* const quotients = storage.data();

    for (Index number = 0; number < otherPanels.chunkCount(blockPanels); ++number) {
        const Range block = otherPanels.chunk(number, blockPanels);
        for (Index part = 0; part < block.size(); ++part) {
            const float* data = update.data.panel(panel) + (block.begin + part) * width * width;
            const Index ahead = block.begin + part + 1 < otherPanels.end ? width * width : 0;
            float* const out = quotients + part * width * width;
            forEachModelVector<Vectors>(
                update.other.panel(block.begin + part),
                update.other.columnsOf(block.begin + part).size(), update.factor.panel(panel),
                components, [=](Vector model, Index offset) HWY_ATTR {
                    // The hardware stops fetching ahead during the products, which read no data.
                    hwy::Prefetch(data + offset + ahead);
                    hn::Store(hn::Load(d, data + offset) / model, d, out + offset);
                });
        }
        for (Index component = 0; component < components; component += tileRows) {
            float* const sums = numerators + component * width;
            Tile<Vectors> tile;
            forEachInTile<Vectors>(tile, [=](Vector& sum, Index offset)
                                             HWY_ATTR { sum = hn::Load(d, sums + offset); });
            for (Index part = 0; part < block.size(); ++part) {
                accumulate<1, width, Vectors>(
                    tile, update.other.panel(block.begin + part) + component * width,
                    quotients + part * width * width,
                    update.other.columnsOf(block.begin + part).size());
            }
            forEachInTile<Vectors>(tile, [=](Vector& sum, Index offset)
                                             HWY_ATTR { hn::Store(sum, d, sums + offset); });
        }
    }
}

} // namespace

Index panelWidthOnTarget()
{
    return width;
}

void extrapolatePanelOnTarget(const KlUpdate& update, Index panel)
{
    if (update.momentum > 0) {
        extrapolate(update.factor.panel(panel), update.previous.panel(panel),
                    {update.firstFreeRow * width, update.factor.rows() * width}, update.momentum);
    }
}

void findNumeratorsOnTarget(const KlUpdate& update, Index panel, Range otherPanels,
                            float* numerators)
{
    std::fill_n(numerators, update.factor.panelStride(), 0.0F);
    addNumerators<tileVectors>(update, panel, otherPanels, numerators);
}

void applyNumeratorsOnTarget(const KlUpdate& update, Index panel, const float* numerators)
{
    float* const factor = update.factor.panel(panel);
    for (Index row = update.firstFreeRow; row < update.factor.rows(); ++row) {
        const Vector scale = hn::Set(d, 1 / std::max(update.otherRowSums[row], leastFactor));
        for (Index cell = row * width; cell < (row + 1) * width; cell += lanes) {
            const Vector step = hn::Load(d, numerators + cell) * scale;
            hn::Store(hn::Max(hn::Load(d, factor + cell) * step, hn::Set(d, leastFactor)), d,
                      factor + cell);
        }
    }
}

void sumPanelRowsOnTarget(const float* panel, Index rows, float* sums)
{
    for (Index row = 0; row < rows; ++row) {
        Vector sum = hn::Zero(d);
        for (Index cell = row * width; cell < (row + 1) * width; cell += lanes) {
            sum = sum + hn::Load(d, panel + cell);
        }
        sums[row] = hn::GetLane(hn::SumOfLanes(d, sum));
    }
}

double panelDivergenceOnTarget(const float* data, const PanelMatrix& other, const float* factor)
{
    double total = 0;
    for (Index part = 0; part < other.panels(); ++part, data += width * width) {
        Vector sum = hn::Zero(d);
        forEachModelVector<tileVectors>(
            other.panel(part), other.columnsOf(part).size(), factor, other.rows(),
            [&](Vector model, Index offset) HWY_ATTR {
                const Vector value = hn::Load(d, data + offset);
                const Vector ratio = hn::Max(value, hn::Set(d, leastMagnitude)) / model;
                sum = sum + hn::MulAdd(value, hn::Log(d, ratio), model - value);
            });
        total += hn::GetLane(hn::SumOfLanes(d, sum));
    }
    return total;
}

} // namespace stemma::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma {

HWY_EXPORT(panelWidthOnTarget);
HWY_EXPORT(extrapolatePanelOnTarget);
HWY_EXPORT(findNumeratorsOnTarget);
HWY_EXPORT(applyNumeratorsOnTarget);
HWY_EXPORT(sumPanelRowsOnTarget);
HWY_EXPORT(panelDivergenceOnTarget);

Index kernelPanelWidth()
{
    return HWY_DYNAMIC_DISPATCH(panelWidthOnTarget)();
}

void extrapolatePanel(const KlUpdate& update, Index panel)
{
    HWY_DYNAMIC_DISPATCH(extrapolatePanelOnTarget)(update, panel);
}

void findNumerators(const KlUpdate& update, Index panel, Range otherPanels, float* numerators)
{
    HWY_DYNAMIC_DISPATCH(findNumeratorsOnTarget)(update, panel, otherPanels, numerators);
}

void applyNumerators(const KlUpdate& update, Index panel, const float* numerators)
{
    HWY_DYNAMIC_DISPATCH(applyNumeratorsOnTarget)(update, panel, numerators);
}

void sumPanelRows(const PanelMatrix& factor, Index panel, std::span<float> sums)
{
    HWY_DYNAMIC_DISPATCH(sumPanelRowsOnTarget)(factor.panel(panel), factor.rows(), sums.data());
}

double panelDivergence(const PanelMatrix& data, const PanelMatrix& other, const PanelMatrix& factor,
                       Index panel)
{
    return HWY_DYNAMIC_DISPATCH(panelDivergenceOnTarget)(data.panel(panel), other,
                                                         factor.panel(panel));
}

} // namespace stemma
#endif
