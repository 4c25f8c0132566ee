#include "core/methods/points/Voices.h"

#include "core/dsp/Rows.h"
#include "core/methods/points/FeatureRows.h"

#include <cmath>

namespace stemma {
namespace {

/// The upper edges of the zones of a spectral envelope.
constexpr std::array zoneEdgesHz{250.0F, 500.0F, 1000.0F, 2000.0F, 3500.0F};
constexpr Index zones = zoneEdgesHz.size() + 1;

struct Traits {
    float octaves = 0;
    /// The weight of its points.
    float weight = 1e-7F;
    /// Frames that it surely sounds in.
    float presence = 0;
    /// Of its time: that with a track above it less that with one below, and that with either.
    float side = 0;
    float company = 0;
    std::array<float, zones> envelope{};
};

/// How the tracks of the whole section lie.
struct Ensemble {
    float meanOctaves = 0;
    float spreadOctaves = 0;
    /// Of the tracks that sound together: their share of the time, their middle and their distance.
    float together = 0;
    float middleOctaves = 0;
    float apartOctaves = 0;
};

/// Over the frames that two tracks share, each counted by how surely both sound in it.
struct Overlap {
    float frames = 0;
    float octavesAbove = 0; ///< Of the second.
    float slopeDifference = 0;
};

Overlap overlapOf(const PitchTrack& first, const PitchTrack& second)
{
    Overlap overlap;
    const FrameRange both = first.frames().intersection(second.frames());
    for (Index frame = both.begin; frame < both.end; ++frame) {
        const float sure = first.at(frame).chance * second.at(frame).chance;
        overlap.frames += sure;
        overlap.octavesAbove += sure * (second.at(frame).octaves - first.at(frame).octaves);
        overlap.slopeDifference += sure * std::abs(second.slopeAt(frame) - first.slopeAt(frame));
    }
    overlap.octavesAbove /= overlap.frames + 1e-9F;
    overlap.slopeDifference /= overlap.frames + 1e-9F;
    return overlap;
}

std::vector<Traits> traitsOf(const Voices& voices, const Points& points)
{
    std::vector<Traits> all(voices.tracks.size());
    for (Index node = 0; node < points.count(); ++node) {
        const auto zone = std::ranges::lower_bound(zoneEdgesHz, points.hzOf(points[node].band)) -
                          zoneEdgesHz.begin();
        for (const auto [track, share] : voices.shares.row(node)) {
            all[track].weight += share * points.weights()[node];
            all[track].envelope[zone] += share * points.weights()[node];
        }
    }
    for (std::size_t number = 0; number < all.size(); ++number) {
        const PitchTrack& track = voices.tracks[number];
        Traits& traits = all[number];
        traits.octaves = track.meanOctaves();
        traits.presence = track.meanChance() * static_cast<float>(track.pitches.size());
        for (float& part : traits.envelope) {
            part = std::log(part / traits.weight + 0.01F);
        }
        for (const PitchTrack& other : voices.tracks) {
            const Overlap overlap = &other == &track ? Overlap() : overlapOf(track, other);
            traits.side += std::copysign(overlap.frames, overlap.octavesAbove) / traits.presence;
            traits.company += overlap.frames / traits.presence;
        }
    }
    return all;
}

Ensemble ensembleOf(const std::vector<PitchTrack>& tracks, const std::vector<Traits>& traits)
{
    Ensemble ensemble;
    float presence = 1e-9F;
    for (const Traits& track : traits) {
        presence += track.presence;
        ensemble.meanOctaves += track.presence * track.octaves;
    }
    ensemble.meanOctaves /= presence;
    // As if one frame had its middle at the mean, for a section where nothing sounds together.
    float frames = 1;
    ensemble.middleOctaves = ensemble.meanOctaves;
    for (std::size_t a = 0; a < tracks.size(); ++a) {
        ensemble.spreadOctaves +=
            traits[a].presence / presence * std::abs(traits[a].octaves - ensemble.meanOctaves);
        for (std::size_t b = 0; b < a; ++b) {
            const Overlap overlap = overlapOf(tracks[a], tracks[b]);
            frames += overlap.frames;
            ensemble.middleOctaves += overlap.frames * (traits[a].octaves + traits[b].octaves) / 2;
            ensemble.apartOctaves += overlap.frames * std::abs(overlap.octavesAbove);
        }
    }
    ensemble.together = (frames - 1) / presence;
    ensemble.middleOctaves /= frames;
    ensemble.apartOctaves /= frames;
    return ensemble;
}

/// How the later of two tracks goes on from the earlier.
void addSuccession(FeatureRows& features, const PitchTrack& first, const PitchTrack& second)
{
    const bool inOrder = first.frames().end < second.frames().end;
    const PitchTrack& earlier = inOrder ? first : second;
    const PitchTrack& later = inOrder ? second : first;
    const auto gap = static_cast<float>(later.firstFrame - earlier.frames().end);
    const float leap = later.at(earlier.frames().end).octaves - earlier.pitches.back().octaves;
    const Overlap overlap = overlapOf(first, second);
    const float interval = std::abs(overlap.octavesAbove);
    features.add({std::asinh(gap / 2), std::log(std::abs(leap) + 0.03F), std::log1p(overlap.frames),
                  std::log(overlap.slopeDifference + 1e-3F),
                  std::log(std::abs(interval - std::max(1.0F, std::round(interval))) + 0.01F)});
}

} // namespace

Matrix makeUpOf(const Voices& voices, const Points& points, const SparseRows& timbre,
                Index components)
{
    Matrix makeUp(std::ssize(voices.tracks), components, 1e-12F);
    for (Index node = 0; node < points.count(); ++node) {
        for (const auto [track, owned] : voices.shares.row(node)) {
            for (const auto [component, share] : timbre.row(node)) {
                makeUp(track, component) += points.weights()[node] * owned * share;
            }
        }
    }
    return makeUp;
}

Matrix trackPairFeatures(const Voices& voices, const Points& points, const Matrix& timbreAffinities)
{
    const std::vector<PitchTrack>& tracks = voices.tracks;
    const std::vector<Traits> traits = traitsOf(voices, points);
    const Ensemble ensemble = ensembleOf(tracks, traits);
    const Matrix profiles = withUnitSum(voices.makeUp);
    const Matrix kinship = dotProducts(product(profiles, timbreAffinities), profiles);
    const Matrix likeness = cosines(squareRoots(profiles));
    FeatureRows features;
    for (Index first = 0; first < std::ssize(tracks); ++first) {
        for (Index second = 0; second < first; ++second) {
            const bool rising = traits[first].octaves < traits[second].octaves;
            const Index low = rising ? first : second;
            const Index high = rising ? second : first;
            const float interval = traits[high].octaves - traits[low].octaves;
            features.add({interval, std::log(interval + 0.05F), kinship(low, high),
                          likeness(low, high), ensemble.spreadOctaves, ensemble.together,
                          ensemble.apartOctaves,
                          std::tanh(5 * (traits[low].octaves - ensemble.middleOctaves)) *
                              std::tanh(5 * (traits[high].octaves - ensemble.middleOctaves))});
            addSuccession(features, tracks[low], tracks[high]);
            for (const Index track : {low, high}) {
                const Traits& own = traits[track];
                features.add({own.octaves, own.octaves - ensemble.meanOctaves,
                              own.octaves - ensemble.middleOctaves, own.side, own.company,
                              std::log(own.presence), std::log(own.weight / own.presence),
                              tracks[track].meanChance(), std::log(tracks[track].wobble() + 1e-3F),
                              kinship(track, track)});
            }
            for (Index zone = 0; zone < zones; ++zone) {
                features.add({std::abs(traits[low].envelope[zone] - traits[high].envelope[zone])});
            }
            features.endRow();
        }
    }
    return features.table();
}

Matrix trackAffinities(Matrix pairFeatures, Index tracks, const Network& network)
{
    const std::vector<float> chances = chancesOf(std::move(pairFeatures), network);
    Matrix affinities(tracks, tracks, 1);
    auto next = chances.begin();
    for (Index first = 0; first < tracks; ++first) {
        for (Index second = 0; second < first; ++second) {
            affinities(first, second) = affinities(second, first) = *next++;
        }
    }
    return affinities;
}

} // namespace stemma
