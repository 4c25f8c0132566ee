#include "core/methods/layers/NetworkKernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/methods/layers/NetworkKernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stemma::hearing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;

void normOnTarget(std::span<float> values, std::size_t width)
{
    const Tag d;
    for (float* row = values.data(); row != values.data() + values.size(); row += width) {
        auto squares = hn::Zero(d);
        for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
            squares = hn::MulAdd(hn::LoadU(d, row + i), hn::LoadU(d, row + i), squares);
        }
        const float mean = hn::GetLane(hn::SumOfLanes(d, squares)) / static_cast<float>(width);
        const auto scale = hn::Set(d, 1 / __builtin_sqrtf(mean + 1e-5F));
        for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
            hn::StoreU(hn::Mul(hn::LoadU(d, row + i), scale), d, row + i);
        }
    }
}

void siluOnTarget(std::span<float> values)
{
    const Tag d;
    // Beyond this nothing changes, but the result could be denormal, which is slow.
    const auto limit = hn::Set(d, 30);
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
        const auto x = hn::Max(hn::LoadU(d, &values[i]), hn::Neg(limit));
        const auto decay = hn::Exp(d, hn::Neg(hn::Min(x, limit)));
        hn::StoreU(hn::Div(x, hn::Add(hn::Set(d, 1), decay)), d, &values[i]);
    }
}

void addTappedOnTarget(std::span<float> sums, const float* values, std::span<const float> taps)
{
    const Tag d;
    for (std::size_t first = 0; first < sums.size(); first += taps.size()) {
        for (std::size_t i = 0; i < taps.size(); i += hn::Lanes(d)) {
            hn::StoreU(hn::MulAdd(hn::LoadU(d, values + first + i), hn::LoadU(d, &taps[i]),
                                  hn::LoadU(d, &sums[first + i])),
                       d, &sums[first + i]);
        }
    }
}

} // namespace stemma::hearing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma::hearing {

HWY_EXPORT(normOnTarget);
HWY_EXPORT(siluOnTarget);
HWY_EXPORT(addTappedOnTarget);

Matrix normed(Matrix rows)
{
    HWY_DYNAMIC_DISPATCH(normOnTarget)(rows.cells(), rows.columns());
    return rows;
}

Matrix silu(Matrix values)
{
    HWY_DYNAMIC_DISPATCH(siluOnTarget)(values.cells());
    return values;
}

void addTapped(std::span<float> sums, std::span<const float> values, std::span<const float> taps)
{
    HWY_DYNAMIC_DISPATCH(addTappedOnTarget)(sums, values.data(), taps);
}

} // namespace stemma::hearing
#endif
