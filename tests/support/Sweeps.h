#pragma once

#include "core/dsp/Rows.h"
#include "core/refine/pointing/Learning.h"
#include "tests/support/Sounds.h"

#include <cmath>
#include <numbers>

// Made-up calls, at known places in noise.
namespace stemma::test {

struct Sweep {
    double seconds;
    double fromHz;
    double toHz;

    Sweep reversed() const { return {seconds, toHz, fromHz}; }
    Sweep varied(double longer, double higher) const
    {
        return {seconds * longer, fromHz * higher, toHz * higher};
    }

    Area boxAt(double startSeconds, int rateHz) const
    {
        return {
            {std::llround(startSeconds * rateHz), std::llround((startSeconds + seconds) * rateHz)},
            0.97 * std::min(fromHz, toHz),
            1.03 * std::max(fromHz, toHz),
            {0}};
    }
};

constexpr Sweep whistle{0.2, 5000, 3000};
constexpr Sweep pulse{0.003, 80'000, 45'000};

struct Sung {
    Sweep sweep;
    double startSeconds;
    double amplitude = 0.3;
};

inline AudioBlock sweepsIn(double seconds, int rateHz, const std::vector<Sung>& calls,
                           float hiss = 0.02F, unsigned seed = 1)
{
    AudioBlock sound = scaled(noise(1, std::llround(seconds * rateHz), seed), hiss);
    for (const auto& [sweep, start, amplitude] : calls) {
        for (const Index sample :
             sweep.boxAt(start, rateHz).samples.intersection({0, sound.columns()}).indices()) {
            const double time = static_cast<double>(sample) / rateHz - start;
            const double way = std::clamp(time / sweep.seconds, 0.0, 1.0);
            const double turns = time * std::lerp(sweep.fromHz, sweep.toHz, way / 2);
            sound(0, sample) += static_cast<float>(amplitude * std::sin(std::numbers::pi * way) *
                                                   std::sin(2 * std::numbers::pi * turns));
        }
    }
    return sound;
}

/// From a recording that no test searches.
inline SavedSound soundLike(const Sweep& sweep, int rateHz, const std::string& name = "call")
{
    const double start = 5 * sweep.seconds;
    const RecordingPtr example =
        recordingOf(sweepsIn(2 * start, rateHz, {{sweep, start}}, 0.02F, 99), rateHz);
    return learnSound(name, {{example, sweep.boxAt(start, rateHz)}});
}

} // namespace stemma::test
