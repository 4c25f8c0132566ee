#include "core/dsp/Products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/Products.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stemma::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

struct Operands {
    float* sums;
    const float* left;
    const float* right;
    Index leftColumns;
    Index columns;
    std::span<const int> terms;
};

/// One tile of the sums, in registers.
template <Index Rows, Index Vectors, typename Tag>
HWY_INLINE void addTile(Tag d, const Operands& in, Index firstRow, Index firstColumn)
{
    constexpr Index lanes = hn::MaxLanes(Tag());
    float* const sums = in.sums + firstRow * in.columns + firstColumn;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array would be compiled for another CPU target
    hn::Vec<Tag> tile[Rows * Vectors];
#pragma GCC unroll 16
    for (Index cell = 0; cell < Rows * Vectors; ++cell) {
        tile[cell] = hn::LoadU(d, sums + cell / Vectors * in.columns + cell % Vectors * lanes);
    }
    for (const int term : in.terms) {
        const float* const left = in.left + firstRow * in.leftColumns + term;
        const float* const right = in.right + term * in.columns + firstColumn;
#pragma GCC unroll 16
        for (Index cell = 0; cell < Rows * Vectors; ++cell) {
            tile[cell] = hn::MulAdd(hn::Set(d, left[cell / Vectors * in.leftColumns]),
                                    hn::LoadU(d, right + cell % Vectors * lanes), tile[cell]);
        }
    }
#pragma GCC unroll 16
    for (Index cell = 0; cell < Rows * Vectors; ++cell) {
        hn::StoreU(tile[cell], d, sums + cell / Vectors * in.columns + cell % Vectors * lanes);
    }
}

/// As many tiles as fit from `column` on. Returns the first column that is left over.
template <Index Rows, Index Vectors, typename Tag>
HWY_INLINE Index addTiles(Tag d, const Operands& in, Index firstRow, Index column)
{
    constexpr Index width = Vectors * static_cast<Index>(hn::MaxLanes(Tag()));
    for (; column + width <= in.columns; column += width) {
        addTile<Rows, Vectors>(d, in, firstRow, column);
    }
    return column;
}

template <Index Rows>
HWY_NOINLINE void addRows(const Operands in, Index firstRow)
{
    // As many sums as leave a few registers free.
    constexpr Index widest = Rows == 1 ? 6 : (HWY_MAX_BYTES == 64 ? 16 : 12) / Rows;
    Index column = addTiles<Rows, widest>(hn::ScalableTag<float>(), in, firstRow, 0);
    column = addTiles<Rows, 2>(hn::ScalableTag<float>(), in, firstRow, column);
    column = addTiles<Rows, 1>(hn::ScalableTag<float>(), in, firstRow, column);
    column = addTiles<Rows, 1>(hn::CappedTag<float, 4>(), in, firstRow, column);
    addTiles<Rows, 1>(hn::CappedTag<float, 1>(), in, firstRow, column);
}

} // namespace

void addProductOnTarget(std::span<float> sums, const Matrix& left, const Matrix& right,
                        std::span<const int> terms)
{
    const Operands in{sums.data(),    left.cells().data(), right.cells().data(),
                      left.columns(), right.columns(),     terms};
    Index row = 0;
    for (; right.columns() > 32 && left.rows() % 4 == 0 && row < left.rows(); row += 4) {
        addRows<4>(in, row);
    }
    for (; row + 5 <= left.rows(); row += 5) {
        addRows<5>(in, row);
    }
    for (; row < left.rows(); ++row) {
        addRows<1>(in, row);
    }
}

} // namespace stemma::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma {

HWY_EXPORT(addProductOnTarget);

void addProduct(std::span<float> sums, const Matrix& left, const Matrix& right,
                std::span<const int> terms)
{
    HWY_DYNAMIC_DISPATCH(addProductOnTarget)(sums, left, right, terms);
}

void addProduct(std::span<float> sums, const Matrix& left, const Matrix& right)
{
    addProduct(sums, left, right, Range{0, right.rows()}.indices<int>());
}

} // namespace stemma
#endif
