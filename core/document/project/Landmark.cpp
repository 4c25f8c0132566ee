#include "core/document/project/Landmark.h"

#include <cmath>

namespace stemma {

Landmark Landmark::of(const Recording& recording)
{
    constexpr Index chunkSamples = 4096;
    constexpr Index length = 16;
    SampleRange chunk{0, chunkSamples};
    while (chunk.end < recording.length() &&
           recording.overview().over(chunk).peak < recording.peak()) {
        chunk = {chunk.end, chunk.end + chunkSamples};
    }
    const AudioBlock block = recording.read(chunk);
    const Index loudest =
        std::ranges::max_element(block.cells(), {}, [](float x) { return std::abs(x); }) -
        block.cells().begin();
    const auto channel = static_cast<int>(loudest / chunkSamples);
    const Index start = chunk.begin + loudest % chunkSamples;
    return {
        start, channel, {std::from_range, recording.read({start, start + length}).row(channel)}};
}

Index Landmark::offsetIn(const Recording& recording, Index expected) const
{
    // More than the delay of any codec.
    constexpr Index farthest = 8192;
    // -80 dB: decoders differ only in their rounding.
    constexpr double greatestError = 1e-8;
    if (channel >= recording.channels()) {
        return 0;
    }
    const AudioBlock block =
        recording.read({expected - farthest, expected + farthest + std::ssize(samples)});
    const auto errorAt = [&](Index offset) {
        return std::inner_product(samples.begin(), samples.end(),
                                  &block(channel, farthest + offset), 0.0, std::plus(),
                                  [](double a, double b) { return (a - b) * (a - b); });
    };
    Index best = 0;
    for (Index distance = 1; distance <= farthest; ++distance) {
        best = std::ranges::min({best, distance, -distance}, {}, errorAt);
    }
    const double allowed =
        greatestError * std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0);
    return errorAt(0) > allowed && errorAt(best) <= allowed ? best : 0;
}

} // namespace stemma
