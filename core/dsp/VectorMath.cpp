#include "core/dsp/VectorMath.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/VectorMath.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/dot/dot-inl.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace stemma::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(tag, index)` on whole vectors, then on the single values left over.
template <typename Step>
HWY_INLINE void forEachVector(std::size_t count, const Step& step)
{
    const hn::ScalableTag<float> whole;
    std::size_t index = 0;
    for (; index + hn::Lanes(whole) <= count; index += hn::Lanes(whole)) {
        step(whole, index);
    }
    for (; index < count; ++index) {
        step(hn::CappedTag<float, 1>(), index);
    }
}

} // namespace

void addScaledOnTarget(float* sum, const float* values, std::size_t count, float scale)
{
    forEachVector(count, [=](auto d, std::size_t i) HWY_ATTR {
        hn::StoreU(hn::MulAdd(hn::LoadU(d, values + i), hn::Set(d, scale), hn::LoadU(d, sum + i)),
                   d, sum + i);
    });
}

void addScaledRowsOnTarget(std::span<float> sum, std::span<const ScaledRow> terms)
{
    const hn::ScalableTag<float> d;
    const std::size_t lanes = hn::Lanes(d);
    for (std::size_t first = 0; first < sum.size(); first += 4 * lanes) {
        std::array<decltype(hn::Zero(d)), 4> sums;
        for (std::size_t part = 0; part < sums.size(); ++part) {
            sums[part] = hn::LoadU(d, &sum[first + part * lanes]);
        }
        for (const auto& [values, scale] : terms) {
            for (std::size_t part = 0; part < sums.size(); ++part) {
                sums[part] = hn::MulAdd(hn::LoadU(d, values + first + part * lanes),
                                        hn::Set(d, scale), sums[part]);
            }
        }
        for (std::size_t part = 0; part < sums.size(); ++part) {
            hn::StoreU(sums[part], d, &sum[first + part * lanes]);
        }
    }
}

float dotOnTarget(const float* values, const float* others, std::size_t count)
{
    return hn::Dot::Compute<0>(hn::ScalableTag<float>(), values, others, count);
}

void addMagnitudesOnTarget(float* sum, const float* pairs, std::size_t count, float scale)
{
    forEachVector(count, [=](auto d, std::size_t i) HWY_ATTR {
        auto real = hn::Zero(d);
        auto imaginary = hn::Zero(d);
        hn::LoadInterleaved2(d, pairs + 2 * i, real, imaginary);
        real = real * hn::Set(d, scale);
        imaginary = imaginary * hn::Set(d, scale);
        const auto magnitude = hn::Sqrt(hn::MulAdd(real, real, imaginary * imaginary));
        hn::StoreU(hn::LoadU(d, sum + i) + magnitude, d, sum + i);
    });
}

void raiseToPowerOnTarget(float* values, std::size_t count, float exponent)
{
    forEachVector(count, [=](auto d, std::size_t i) HWY_ATTR {
        const auto tiny = hn::Set(d, 1e-30F);
        const auto logOfTiny = hn::Set(d, -69.0F);
        const auto value = hn::LoadU(d, values + i);
        const auto logarithm = hn::Log(d, hn::Max(value, tiny)) * hn::Set(d, exponent);
        const auto result = hn::Exp(d, hn::Max(logarithm, logOfTiny));
        hn::StoreU(hn::IfThenElseZero(hn::And(value > tiny, logarithm > logOfTiny), result), d,
                   values + i);
    });
}

void takeLogarithmOnTarget(float* values, std::size_t count, float floor)
{
    forEachVector(count, [=](auto d, std::size_t i) HWY_ATTR {
        hn::StoreU(hn::Log(d, hn::LoadU(d, values + i) + hn::Set(d, floor)), d, values + i);
    });
}

float largestMagnitudeOnTarget(const float* values, std::size_t count)
{
    float largest = 0;
    forEachVector(count, [&](auto d, std::size_t i) HWY_ATTR {
        largest =
            std::max(largest, hn::GetLane(hn::MaxOfLanes(d, hn::Abs(hn::LoadU(d, values + i)))));
    });
    return largest;
}

} // namespace stemma::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma {

HWY_EXPORT(addScaledOnTarget);
HWY_EXPORT(addScaledRowsOnTarget);
HWY_EXPORT(dotOnTarget);
HWY_EXPORT(addMagnitudesOnTarget);
HWY_EXPORT(raiseToPowerOnTarget);
HWY_EXPORT(takeLogarithmOnTarget);
HWY_EXPORT(largestMagnitudeOnTarget);

void addScaled(std::span<float> sum, std::span<const float> values, float scale)
{
    HWY_DYNAMIC_DISPATCH(addScaledOnTarget)(sum.data(), values.data(), sum.size(), scale);
}

void addScaledRows(std::span<float> sum, std::span<const ScaledRow> terms)
{
    HWY_DYNAMIC_DISPATCH(addScaledRowsOnTarget)(sum, terms);
}

float dot(std::span<const float> values, std::span<const float> others)
{
    return HWY_DYNAMIC_DISPATCH(dotOnTarget)(values.data(), others.data(), values.size());
}

void addMagnitudes(std::span<float> sum, std::span<const std::complex<float>> spectrum, float scale)
{
    const auto* pairs = reinterpret_cast<const float*>(spectrum.data());
    HWY_DYNAMIC_DISPATCH(addMagnitudesOnTarget)(sum.data(), pairs, sum.size(), scale);
}

void raiseToPower(std::span<float> values, float exponent)
{
    if (exponent != 1) {
        HWY_DYNAMIC_DISPATCH(raiseToPowerOnTarget)(values.data(), values.size(), exponent);
    }
}

void takeLogarithm(std::span<float> values, float floor)
{
    HWY_DYNAMIC_DISPATCH(takeLogarithmOnTarget)(values.data(), values.size(), floor);
}

float largestMagnitude(std::span<const float> values)
{
    return HWY_DYNAMIC_DISPATCH(largestMagnitudeOnTarget)(values.data(), values.size());
}

} // namespace stemma
#endif
