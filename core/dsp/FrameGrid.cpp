#include "core/dsp/FrameGrid.h"

#include <cmath>

namespace stemma {

int FrameGrid::fastSize(int size)
{
    for (int half = std::max((size + 1) / 2, 1);; ++half) {
        int rest = half;
        for (const int prime : {2, 3, 5}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return 2 * half;
        }
    }
}

FrameGrid::FrameGrid(int rateHz, int windowSamples, int hopSamples)
    : m_rateHz(rateHz), m_windowSamples(windowSamples), m_hopSamples(hopSamples),
      m_fftSize(fastSize(windowSamples))
{
}

int FrameGrid::windowNear(double seconds, int rateHz)
{
    constexpr int shortest = 16;
    const double wanted = seconds * rateHz;
    const auto error = [wanted](int size) { return std::abs(std::log(size / wanted)); };
    int best = shortest;
    for (int power = shortest; power < 2 * wanted; power *= 2) {
        for (const int size : {power, power / 2 * 3}) {
            best = error(size) < error(best) ? size : best;
        }
    }
    return best;
}

FrameRange FrameGrid::framesOver(SampleRange samples) const
{
    return {samples.begin / m_hopSamples, (samples.end + m_windowSamples - 1) / m_hopSamples};
}

SampleRange FrameGrid::samplesUnder(FrameRange frames) const
{
    return {(frames.begin + 1) * m_hopSamples - m_windowSamples, frames.end * m_hopSamples};
}

double FrameGrid::centreSeconds(Index frame) const
{
    return (static_cast<double>((frame + 1) * m_hopSamples) - m_windowSamples / 2.0) / m_rateHz;
}

double FrameGrid::frameAt(double seconds) const
{
    return (seconds - centreSeconds(0)) / hopSeconds();
}

} // namespace stemma
