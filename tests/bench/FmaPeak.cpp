#include "tests/bench/FmaPeak.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/FmaPeak.cpp"
#include <hwy/foreach_target.h>

#include <benchmark/benchmark.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stemma::test::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

double runMultiplyAddsOnTarget()
{
    // Enough independent sums to hide the latency on any CPU.
    constexpr int chains = 12;
    constexpr int steps = 100'000;
    const hn::ScalableTag<float> d;
    float half = 0.5F;
    benchmark::DoNotOptimize(half);
    const auto factor = hn::Set(d, half);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array would be compiled for another CPU target
    hn::Vec<decltype(d)> sums[chains];
    for (int chain = 0; chain < chains; ++chain) {
        sums[chain] = hn::Set(d, static_cast<float>(chain));
    }
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
        for (auto& sum : sums) {
            sum = hn::MulAdd(sum, factor, factor);
        }
    }
    for (const auto& sum : sums) {
        benchmark::DoNotOptimize(hn::GetLane(hn::SumOfLanes(d, sum)));
    }
    return 2.0 * chains * steps * static_cast<double>(hn::Lanes(d));
}

} // namespace stemma::test::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma::test {

HWY_EXPORT(runMultiplyAddsOnTarget);

double runMultiplyAdds()
{
    return HWY_DYNAMIC_DISPATCH(runMultiplyAddsOnTarget)();
}

} // namespace stemma::test
#endif
