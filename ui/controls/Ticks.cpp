#include "ui/controls/Ticks.h"

#include "ui/session/Words.h"

#include <array>

namespace stemma {

Ticks timeTicks(Span seconds, double pixels, const std::optional<Clock>& clock)
{
    const double spacing = clock ? 110 : 76;
    static constexpr std::array steps{0.001, 0.002, 0.005, 0.01,   0.02,   0.05,    0.1,    0.2,
                                      0.5,   1.0,   2.0,   5.0,    10.0,   15.0,    30.0,   60.0,
                                      120.0, 300.0, 600.0, 1800.0, 3600.0, 14400.0, 86400.0};
    const double least = seconds.size() * spacing / std::max(pixels, spacing);
    double step = *std::lower_bound(steps.begin(), steps.end() - 1, least);
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    if (clock && clock->isTimecode() && step < 1) {
        // A number of frames that a second divides into.
        int frames = static_cast<int>(std::ceil(least * clock->nominalRate()));
        while (frames < clock->nominalRate() && clock->nominalRate() % frames != 0) {
            ++frames;
        }
        step = static_cast<double>(frames) * clock->perSeconds / clock->frames;
    } else if (clock) {
        step *= clock->secondLength();
    }
    const double start = clock ? clock->startSeconds : 0;
    Ticks ticks;
    for (double count = std::ceil((start + seconds.low) / step - 1e-6);
         count * step - start <= seconds.high; ++count) {
        ticks.insert(count * step - start, Words::time(clock, count * step - start, decimals));
    }
    return ticks;
}

Ticks frequencyTicks(const View& view, Span heights, double pixels, double spacing)
{
    const FrequencyAxis axis = view.axis();
    const auto realHzAt = [&](double height) { return axis.hzAt(height) * view.expansion(); };
    const double kneeHz = axis.kneeHz() * view.expansion();
    const double gap = heights.size() * spacing / std::max(pixels, 1.0);
    const Span hz{realHzAt(heights.low), realHzAt(heights.high)};
    Ticks ticks;
    const auto offer = [&](double frequency) {
        const double height = axis.heightOf(frequency / view.expansion());
        const auto above = std::as_const(ticks).lowerBound(height - gap);
        if (height > heights.low + gap / 5 && height < heights.high - gap / 5 &&
            (above == ticks.cend() || above.key() > height + gap)) {
            ticks.insert(height, Words::frequency(frequency));
        }
    };
    // Over several octaves, the roundest numbers get the first pick of the room.
    if (axis.logarithmic && hz.high + kneeHz > 8 * (hz.low + kneeHz)) {
        for (const double digit : {1, 5, 2}) {
            for (int power = 6; std::pow(10, power) > kneeHz / 5; --power) {
                offer(digit * std::pow(10, power));
            }
        }
        return ticks;
    }
    // Labels have three digits, which limits how fine a step they can tell apart.
    const double least =
        std::max({1.0, hz.high - realHzAt(heights.high - 1.4 * gap), hz.high / 150});
    const double decade = std::pow(10, std::floor(std::log10(least)));
    static constexpr std::array digits{1.0, 2.0, 5.0, 10.0};
    const double step =
        decade * *std::lower_bound(digits.begin(), digits.end() - 1, least / decade);
    for (double count = std::ceil(hz.low / step); count * step <= hz.high; ++count) {
        offer(count * step);
    }
    return ticks;
}

} // namespace stemma
