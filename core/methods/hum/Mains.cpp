#include "core/methods/hum/Mains.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"

#include <cmath>

namespace stemma::hum {
namespace {

constexpr std::array usualMainsHz{50.0, 60.0};

/// From a spectrum of about two seconds, by how many decibels the harmonics of the mains stand out
/// in all, at the likeliest drift. 0 unless they look like hum.
float evidenceOf(double mainsHz, std::span<const float> magnitudes, double binWidthHz)
{
    constexpr int harmonics = 8;
    constexpr double widestDriftHz = 0.5;
    constexpr int drifts = 10;
    constexpr double flankHz = 12;
    constexpr float leastDb = 12;
    const auto binAt = [&](double hz) { return std::lround(hz / binWidthHz); };
    std::array<float, harmonics> floors{};
    for (int harmonic = 1; float& floor : floors) {
        const double hz = mainsHz * harmonic++;
        const auto around = magnitudes.subspan(binAt(hz - flankHz), binAt(2 * flankHz));
        floor = quantiles(rowOf(around), std::array{0.6})(0, 0) + 1e-5F;
    }
    float best = 0;
    for (int drift = -drifts; drift <= drifts; ++drift) {
        const double hz = mainsHz + widestDriftHz * drift / drifts;
        std::array<float, harmonics> leads{};
        for (int harmonic = 0; harmonic < harmonics; ++harmonic) {
            const float db =
                20 * std::log10(magnitudes[binAt(hz * (harmonic + 1))] / floors[harmonic] + 1e-9F);
            leads[harmonic] = db > leastDb ? db : 0;
        }
        // A lone tone higher up is more likely a telephone's.
        const bool isHum = leads[0] + leads[1] > 0 ||
                           std::ranges::count_if(leads, [](float db) { return db > 0; }) > 2 ||
                           (leads[2] > 0 && leads[4] > 0);
        best = std::max(best, isHum ? std::ranges::fold_left(leads, 0.0F, std::plus()) : 0);
    }
    return best;
}

} // namespace

std::optional<double> mainsHzIn(const Recording& recording)
{
    constexpr double shortestSeconds = 4;
    constexpr int lowestRateHz = 2000;
    constexpr Index mostLooks = 48;
    if (recording.seconds() < shortestSeconds || recording.rateHz() < lowestRateHz) {
        return std::nullopt;
    }
    const int window = FrameGrid::windowNear(2, recording.rateHz());
    const FrameGrid grid(recording.rateHz(), window, window / 2);
    const Index looks = std::clamp<Index>(recording.length() / window, 3, mostLooks);
    Matrix evidence(std::ssize(usualMainsHz), looks);
    parallelFor(looks, [&](Index look) {
        std::vector<float> magnitudes(grid.bins());
        MagnitudeReader(recording, grid)
            .readAround(window / 2 + (recording.length() - window) * look / (looks - 1),
                        magnitudes);
        for (Index kind = 0; const double hz : usualMainsHz) {
            evidence(kind++, look) = evidenceOf(hz, magnitudes, grid.binWidthHz());
        }
    });
    const Matrix sums = rowSums(evidence);
    const Index kind = sums(1, 0) > sums(0, 0) ? 1 : 0;
    const Index found = std::ranges::count_if(evidence.row(kind), [](float db) { return db > 0; });
    return found >= std::max<Index>(3, looks / 4) ? std::optional(usualMainsHz.at(kind))
                                                  : std::nullopt;
}

} // namespace stemma::hum
