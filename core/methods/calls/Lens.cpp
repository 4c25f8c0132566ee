#include "core/methods/calls/Lens.h"

#include <cmath>

namespace stemma::calls {
namespace {

double warped(const Lens& lens, double hz)
{
    return std::log(hz / lens.highHz + 0.1);
}

double spanOf(const Lens& lens)
{
    return warped(lens, lens.highHz) - warped(lens, lens.lowHz);
}

double marginOf(const Lens& lens)
{
    return std::clamp(0.3 * spanOf(lens), 0.13, 0.35);
}

} // namespace

Lens Lens::around(double seconds, double lowHz, double highHz)
{
    const double middle = (lowHz + highHz) / 2;
    const double half = std::max({highHz - middle, 0.025 * middle, 1.5 / seconds});
    return {static_cast<float>(seconds), static_cast<float>(std::max(middle - half, 0.0)),
            static_cast<float>(middle + half)};
}

double Lens::contextSeconds() const
{
    // A pulse's echoes come within about 50 ms.
    return std::clamp(0.05, 2.0 * seconds, 20.0 * seconds);
}

double Lens::rowHeight() const
{
    return (spanOf(*this) + 2 * marginOf(*this)) / rows;
}

double Lens::hzAt(double row) const
{
    return (std::exp(warped(*this, lowHz) - marginOf(*this) + row * rowHeight()) - 0.1) * highHz;
}

double Lens::rowAt(double hz) const
{
    return (warped(*this, hz) - warped(*this, lowHz) + marginOf(*this)) / rowHeight();
}

Range Lens::callRows() const
{
    const auto margin = static_cast<Index>(rowAt(lowHz));
    return {margin, rows - margin};
}

Index Lens::pitchReach() const
{
    return std::clamp<Index>(std::lround(0.11 / rowHeight()), 1, callRows().begin);
}

FrameGrid Lens::grid(int rateHz) const
{
    // This window gives the call as many frames as bins. It is rounded to a size that is quick at
    // 48 kHz and its multiples, and lasts as long at any rate.
    constexpr int roundingRateHz = 48000 * 64;
    const double wanted = 1.6 * std::sqrt(seconds / (highHz - lowHz));
    const double rounded =
        static_cast<double>(FrameGrid::windowNear(wanted, roundingRateHz)) / roundingRateHz;
    const double window = std::max(std::round(rounded * rateHz), 8.0);
    const double hop = std::clamp(columnSeconds() * rateHz, window / 4, window / 2);
    return {rateHz, static_cast<int>(window), static_cast<int>(hop)};
}

double Lens::distanceTo(const Lens& other) const
{
    const auto apart = [&](double own, double others) {
        return std::abs(warped(*this, own) - warped(*this, others)) / marginOf(*this);
    };
    return std::max({std::abs(std::log2(double{seconds} / other.seconds)),
                     apart(lowHz, other.lowHz), apart(highHz, other.highHz)});
}

} // namespace stemma::calls
