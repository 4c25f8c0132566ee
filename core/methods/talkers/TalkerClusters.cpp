#include "core/methods/talkers/TalkerClusters.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/spectral/KMeans.h"

#include <cmath>
#include <functional>

namespace stemma {
namespace {

/// Two talkers whose mean voiceprints have this cosine are one.
constexpr float sameCosine = 0.8F;

/// The cosine under which they are distinct. A few words stray further from a talker's mean.
float distinctCosine(double secondsEach)
{
    return static_cast<float>(0.6 - 0.8 / secondsEach);
}

/// A row for each of so many clusters, from the largest, with the sum of its voiceprints.
Matrix centresOf(const Matrix& sample, int count)
{
    const std::vector<int> clusters =
        weightedKMeans(sample, std::vector(sample.rows(), 1.0F), count, 0);
    Matrix sums(count, sample.columns());
    for (Index row = 0; const int cluster : clusters) {
        addScaled(sums.row(cluster), sample.row(row++), 1);
    }
    std::vector<Index> order = Range{0, count}.indices();
    std::ranges::stable_sort(order, std::greater(),
                             [&](Index cluster) { return std::ranges::count(clusters, cluster); });
    return sums.rowsAt(order);
}

/// Of the two that are most alike. A cluster with next to nothing in it is like any other.
float closestCosine(const Matrix& centres, float leastSize)
{
    const auto smallest = centres.row(centres.rows() - 1);
    return dot(smallest, smallest) < leastSize * leastSize
               ? 1
               : std::ranges::max(difference(cosines(centres), identity(centres.rows())).cells());
}

/// A voice is likelier to be that of someone who speaks just before or after it.
Matrix withTurns(const Matrix& likelihoods, std::span<const float> levels, Index reach)
{
    constexpr int rounds = 3;
    Matrix chances = withUnitSum(likelihoods);
    for (int round = 0; round < rounds; ++round) {
        const Matrix near = smoothed(times(transposed(chances), rowOf(levels)), reach);
        const Matrix prior = mapped(transposed(near), [](float x) { return std::max(x, 0.0F); });
        chances = withUnitSum(times(
            mapped(withUnitSum(prior), [](float share) { return share + 0.01F; }), likelihoods));
    }
    return chances;
}

} // namespace

float overlapOf(const Matrix& voiceprints, std::span<const float> levels)
{
    double under = 0;
    for (Index voice = 0; voice < voiceprints.rows(); voice += 2) {
        under += std::min(levels[voice], levels[voice + 1]) *
                 (1 - dot(voiceprints.row(voice), voiceprints.row(voice + 1)));
    }
    return static_cast<float>(under / (sumOf(rowOf(levels)) + 1e-30));
}

TalkerClusters clusterTalkers(const Matrix& voiceprints, std::span<const float> levels, int most,
                              double hopSeconds)
{
    constexpr Index mostDrawn = 1500;
    constexpr float leastShare = 0.02F;
    constexpr float sharpness = 10;
    constexpr double turnSeconds = 1;
    const Matrix sample =
        sampleByWeight(voiceprints, levels, std::min(voiceprints.rows(), mostDrawn));
    const float leastSize = leastShare * static_cast<float>(sample.rows());
    TalkerClusters found{Matrix(voiceprints.rows(), 1, 1)};
    Matrix centres;
    // Pauses count for nothing.
    const double seconds = hopSeconds * std::pow(sumOf(rowOf(levels)), 2) / dot(levels, levels);
    const float overlap = overlapOf(voiceprints, levels);
    for (int count = 2; count <= std::min<Index>(most, sample.rows()); ++count) {
        const Matrix tried = centresOf(sample, count);
        const float cosine = closestCosine(tried, leastSize);
        // Two who speak at once are two, however alike they sound.
        const bool isDistinct =
            cosine < distinctCosine(seconds / count) + (count == 2 ? 5 * overlap : 0);
        if (isDistinct || (count == 2 && cosine < sameCosine)) {
            centres = tried;
            found.areDistinct = isDistinct;
        } else if (count > centres.rows() + 1) {
            break;
        }
    }
    if (centres.rows() > 0) {
        const Matrix likelihoods = mapped(cosines(voiceprints, centres), [](float cosine) {
            return std::exp(sharpness * cosine);
        });
        found.chances =
            overlap > overlapAtOnce
                ? withUnitSum(likelihoods)
                : withTurns(likelihoods, levels, 2 * std::lround(turnSeconds / hopSeconds));
    }
    return found;
}

} // namespace stemma
