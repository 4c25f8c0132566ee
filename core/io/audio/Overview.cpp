#include "core/io/audio/Overview.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace stemma {

void Overview::append(std::span<const float> interleaved, int channels)
{
    while (!interleaved.empty()) {
        if (m_length % stretchSamples == 0) {
            m_stretches.emplace_back();
        }
        const Index samples = std::min(stretchSamples - m_length % stretchSamples,
                                       std::ssize(interleaved) / channels);
        const auto values = interleaved.first(samples * channels);
        Level& level = m_stretches.back();
        // Magnitudes are in the order of their bits, and only whole numbers are compared by
        // vectors.
        auto peak = std::bit_cast<std::int32_t>(level.peak);
        for (const float value : values) {
            peak = std::max(peak, std::bit_cast<std::int32_t>(std::abs(value)));
        }
        level.peak = std::bit_cast<float>(peak);
        level.energy += std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                              [](double value) { return value * value; });
        m_length += samples;
        interleaved = interleaved.subspan(values.size());
    }
}

Overview::Level Overview::over(SampleRange range) const
{
    const SampleRange whole{0, m_length};
    const SampleRange inside = range.intersection(whole);
    Level level;
    for (Index number = inside.begin / stretchSamples;
         !inside.empty() && number * stretchSamples < inside.end; ++number) {
        const SampleRange stretch = whole.chunk(number, stretchSamples);
        level.peak = std::max(level.peak, m_stretches[number].peak);
        level.energy += m_stretches[number].energy *
                        static_cast<double>(stretch.intersection(inside).size()) /
                        static_cast<double>(stretch.size());
    }
    return level;
}

} // namespace stemma
