#include "core/methods/points/SoftMasks.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/LearnedMasks.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/points/FeatureRows.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

Matrix sharpened(Matrix shares)
{
    raiseToPower(shares.cells(), 4);
    return withUnitSum(std::move(shares));
}

/// What NMF's own mask network makes of the point, if each component goes to one cluster.
Matrix maskVotes(const Points& points, const Timbre& timbre, const Matrix& leanings)
{
    std::vector<int> groups;
    for (Index component = 0; component < leanings.rows(); ++component) {
        const auto row = leanings.row(component);
        groups.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
    }
    const LearnedMasks learned(timbre.components, points.grid(),
                               weights::withId("mask", weights::idOf("mask")));
    Matrix masks(leanings.columns(), points.bands().bins());
    Matrix votes(points.count(), leanings.columns());
    for (Index frame = 0; frame < points.frames().size(); ++frame) {
        learned.strengths(points.frames().begin + frame, groups, usualMaskExponent, masks);
        normaliseColumns(masks);
        const Range nodes = points.nodesIn(frame);
        for (Index node = nodes.begin; node < nodes.end; ++node) {
            for (Index cluster = 0; cluster < votes.columns(); ++cluster) {
                votes(node, cluster) =
                    masks(cluster, points.bands().binsOf(points[node].band).begin);
            }
        }
    }
    return votes;
}

/// The mean of the votes at the other ends of a node's links. Its own counts where those are weak.
Matrix linkVotes(const SparseRows& chances, const Points& points, const Matrix& own)
{
    constexpr float ownStrength = 0.01F;
    Matrix votes(own.rows(), own.columns());
    const auto hear = [&](Index node, Index other, float strength) {
        for (Index cluster = 0; cluster < own.columns(); ++cluster) {
            votes(node, cluster) += strength * own(other, cluster);
        }
    };
    for (Index node = 0; node < points.count(); ++node) {
        hear(node, node, ownStrength);
        for (const auto [other, chance] : chances.row(node)) {
            hear(node, other, linkStrength(chance));
            hear(other, node, linkStrength(chance));
        }
    }
    return withUnitSum(std::move(votes));
}

/// Each cluster's share of the node's frame, or of its band.
Matrix lineVotes(const Points& points, const Matrix& own, int Point::* line)
{
    Matrix sums(std::max(points.frames().size(), points.bands().count()), own.columns());
    for (Index node = 0; node < points.count(); ++node) {
        addScaled(sums.row(points[node].*line), own.row(node), points.weights()[node]);
    }
    Matrix votes(own.rows(), own.columns());
    for (Index node = 0; node < points.count(); ++node) {
        std::ranges::copy(sums.row(points[node].*line), votes.row(node).begin());
    }
    return withUnitSum(std::move(votes));
}

/// atoms x clusters: an atom's mean affinity to the atoms of each cluster.
Matrix kinshipOf(const SparseRows& shares, const Matrix& affinities, const Matrix& clusterWeights)
{
    return dotProducts(affinities, withUnitSum(transposed(
                                       shares.transposeTimes(clusterWeights, affinities.rows()))));
}

} // namespace

Matrix leaningsOf(const SparseRows& shares, Index atoms, const Points& points,
                  const Clusters& clusters)
{
    return withUnitSum(shares.transposeTimes(weightsByCluster(clusters, points.weights()), atoms));
}

Votes votesOn(const Points& points, const Timbre& timbre, const Evidence& evidence,
              const Clusters& clusters)
{
    const Voices& voices = evidence.voices;
    const Matrix weights = weightsByCluster(clusters, points.weights());
    const Matrix ofEigenvectors =
        withUnitSum(mapped(clusters.shares, [](float share) { return std::max(share, 0.0F); }));
    const Matrix leanings =
        leaningsOf(evidence.timbre, timbre.components.count(), points, clusters);
    const Matrix ofMasks = maskVotes(points, timbre, leanings);
    const Matrix ofBoth =
        combined(ofEigenvectors, ofMasks, [](float a, float b) { return (a + b) / 2; });
    const Matrix ofTracks = leaningsOf(voices.shares, std::ssize(voices.tracks), points, clusters);
    const Matrix ofPitch = voices.shares.times(sharpened(ofTracks));
    const Matrix timbreKinship =
        evidence.timbre.times(kinshipOf(evidence.timbre, timbre.affinities, weights));
    const Matrix pitchKinship =
        voices.shares.times(kinshipOf(voices.shares, voices.affinities, weights));
    const std::array votes{ofEigenvectors,
                           ofMasks,
                           evidence.timbre.times(sharpened(leanings)),
                           timbreKinship,
                           voices.shares.times(ofTracks),
                           ofPitch,
                           pitchKinship,
                           linkVotes(evidence.continuity, points, ofEigenvectors),
                           linkVotes(evidence.continuity, points, ofMasks),
                           linkVotes(evidence.commonFate, points, ofBoth),
                           lineVotes(points, ofPitch, &Point::frame),
                           lineVotes(points, ofBoth, &Point::frame),
                           lineVotes(points, ofBoth, &Point::band)};
    // clusters x clusters: how far timbre, and how far pitch, tells each two apart.
    const Matrix members = withUnitSum(transposed(weights));
    const std::array contrasts{product(members, timbreKinship), product(members, pitchKinship)};

    Votes result;
    FeatureRows features;
    std::vector<int> order(clusters.count);
    for (Index node = 0; node < points.count(); ++node) {
        std::ranges::iota(order, 0);
        std::ranges::partial_sort(order, order.begin() + 2, std::greater(),
                                  [&](int cluster) { return ofBoth(node, cluster); });
        const int first = order[0];
        const int second = order[1];
        result.claims.emplace_back(first, second);
        for (const Matrix& vote : votes) {
            features.add({vote(node, first), vote(node, second)});
        }
        for (const Matrix& contrast : contrasts) {
            features.add(
                {contrast(first, first), contrast(first, second), contrast(second, second)});
        }
        const auto [frame, band] = points[node];
        const float level = points.levels()(frame, band);
        const auto around = [&](Index frames, Index bands) {
            return std::exp(points.levelAt(frame + frames, band + bands) - level);
        };
        const Index step = points.framesPerStep();
        features.add({level, points.hzOf(band) / 1000, around(-step, 0), around(step, 0),
                      around(0, -2) + around(0, 2),
                      std::max(1 - voices.shares.rowSum(node), 0.0F)});
        features.endRow();
    }
    result.features = logarithms(features.table(), 0.01F);
    return result;
}

} // namespace stemma
