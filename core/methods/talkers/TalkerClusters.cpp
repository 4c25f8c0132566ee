#include "core/methods/talkers/TalkerClusters.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/spectral/KMeans.h"

#include <cmath>
#include <functional>

namespace stemma {
namespace {

/// The cosines of two talkers' mean voiceprints that make them distinct, and that make them one.
constexpr float distinctCosine = 0.45F;
constexpr float sameCosine = 0.8F;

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
    for (int count = 2; count <= std::min<Index>(most, sample.rows()); ++count) {
        const Matrix tried = centresOf(sample, count);
        const float cosine = closestCosine(tried, leastSize);
        if (cosine < distinctCosine || (count == 2 && cosine < sameCosine)) {
            centres = tried;
            found.areDistinct = cosine < distinctCosine;
        } else if (count > centres.rows() + 1) {
            break;
        }
    }
    if (centres.rows() > 0) {
        found.chances = withTurns(mapped(cosines(voiceprints, centres),
                                         [](float cosine) { return std::exp(sharpness * cosine); }),
                                  levels, 2 * std::lround(turnSeconds / hopSeconds));
    }
    return found;
}

} // namespace stemma
