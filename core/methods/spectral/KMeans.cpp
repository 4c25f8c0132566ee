#include "core/methods/spectral/KMeans.h"

#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace stemma {
namespace {

constexpr int starts = 10;
constexpr int mostRounds = 30;
/// The starts are tried on this many rows, and only the best goes on to all of them.
constexpr Index trialRows = 2000;

struct Fit {
    Matrix centres;
    std::vector<int> labels{};
    double cost = HUGE_VAL;
};

float squaredDistance(std::span<const float> first, std::span<const float> second)
{
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0F, std::plus(),
                              [](float a, float b) { return (a - b) * (a - b); });
}

Matrix spreadCentres(const Matrix& rows, std::span<const float> weights, int count,
                     std::mt19937& random)
{
    Matrix centres(count, rows.columns());
    std::vector<double> odds(weights.begin(), weights.end());
    std::vector<double> sums(odds.size());
    for (int centre = 0; centre < count; ++centre) {
        std::partial_sum(odds.begin(), odds.end(), sums.begin());
        // The standard distributions differ between libraries.
        const double drawn = sums.back() * std::ldexp(static_cast<double>(random()), -32);
        std::ranges::copy(rows.row(std::ranges::lower_bound(sums, drawn) - sums.begin()),
                          centres.row(centre).begin());
        for (Index row = 0; row < rows.rows(); ++row) {
            const double cost = weights[row] * squaredDistance(rows.row(row), centres.row(centre));
            odds[row] = centre == 0 ? cost : std::min(odds[row], cost);
        }
    }
    return centres;
}

/// Lloyd's algorithm.
Fit settled(const Matrix& rows, std::span<const float> weights, Matrix centres)
{
    Fit fit{std::move(centres), std::vector<int>(rows.rows())};
    std::vector<float> distances(fit.centres.rows());
    for (int round = 0; round < mostRounds; ++round) {
        Table<double> sums(fit.centres.rows(), rows.columns());
        std::vector<double> masses(sums.rows());
        const double before = std::exchange(fit.cost, 0);
        for (Index row = 0; row < rows.rows(); ++row) {
            for (Index centre = 0; centre < sums.rows(); ++centre) {
                distances[centre] = squaredDistance(rows.row(row), fit.centres.row(centre));
            }
            const auto nearest = std::ranges::min_element(distances) - distances.begin();
            fit.labels[row] = static_cast<int>(nearest);
            fit.cost += weights[row] * distances[nearest];
            masses[nearest] += weights[row];
            for (Index column = 0; column < rows.columns(); ++column) {
                sums(nearest, column) += weights[row] * rows(row, column);
            }
        }
        if (fit.cost >= before * (1 - 1e-5)) {
            break;
        }
        for (Index centre = 0; centre < sums.rows(); ++centre) {
            for (Index column = 0; column < rows.columns() && masses[centre] > 0; ++column) {
                fit.centres(centre, column) =
                    static_cast<float>(sums(centre, column) / masses[centre]);
            }
        }
    }
    return fit;
}

Fit bestStart(const Matrix& rows, std::span<const float> weights, int count, std::uint32_t seed)
{
    std::mt19937 random(seed);
    Fit best;
    for (int start = 0; start < starts; ++start) {
        Fit fit = settled(rows, weights, spreadCentres(rows, weights, count, random));
        if (start == 0 || fit.cost < best.cost) {
            best = std::move(fit);
        }
    }
    return best;
}

} // namespace

Matrix sampleByWeight(const Matrix& rows, std::span<const float> weights, Index count)
{
    const double step =
        std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
    Matrix sample(count, rows.columns());
    Index row = 0;
    double sum = weights[0];
    for (Index place = 0; place < count; ++place) {
        while (sum < (static_cast<double>(place) + 0.5) * step && row + 1 < rows.rows()) {
            sum += weights[++row];
        }
        std::ranges::copy(rows.row(row), sample.row(place).begin());
    }
    return sample;
}

std::vector<int> weightedKMeans(const Matrix& rows, std::span<const float> weights, int count,
                                std::uint32_t seed)
{
    if (rows.rows() <= trialRows) {
        return bestStart(rows, weights, count, seed).labels;
    }
    const Matrix sample = sampleByWeight(rows, weights, trialRows);
    return settled(rows, weights,
                   bestStart(sample, std::vector(trialRows, 1.0F), count, seed).centres)
        .labels;
}

} // namespace stemma
