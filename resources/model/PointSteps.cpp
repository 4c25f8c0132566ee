// The steps that fit the spectral method's weights. Each takes a PointCase, and then what it names.

#include "core/methods/points/FeatureGraph.h"
#include "core/methods/points/Harmonics.h"
#include "core/methods/points/Links.h"
#include "core/methods/points/SoftMasks.h"
#include "resources/model/Steps.h"

namespace stemma {
namespace {

/// From a Case, its affinities and its samples. The whole of it is one section.
struct PointCase {
    explicit PointCase(const Tables& inputs)
        : given(inputs), recording(recordingFrom({given.rest[1], inputs[3]})),
          timbre{given.components, given.rest[0]},
          points(*recording, given.grid, {given.grid.bins(), ComponentSettings().bandResolution},
                 {0, given.components.frames()}),
          rest(given.rest.subspan(2))
    {
    }

    Network network(std::size_t place) const { return Network(rest[place].cells()); }

    std::vector<PitchTrack> tracks() const
    {
        return pitchTracksOf(pitchChances(*recording, points, network(0)));
    }

    Evidence evidence() const
    {
        return evidenceOf(*recording, points, timbre, {},
                          {network(0), network(1), network(2), network(3)});
    }

    Clusters clusters(const Evidence& found, std::span<const float> scales) const
    {
        return normalisedCut(featureGraphOf(points, timbre, found, FeatureScales(scales)),
                             {static_cast<int>(rest[4](0, 0))});
    }

    Case given;
    RecordingPtr recording;
    Timbre timbre;
    Points points;
    std::span<const Matrix> rest;
};

Matrix tableOf(const std::vector<std::pair<int, int>>& pairs)
{
    Matrix table(std::ssize(pairs), 2);
    for (Index row = 0; row < table.rows(); ++row) {
        table(row, 0) = static_cast<float>(pairs[row].first);
        table(row, 1) = static_cast<float>(pairs[row].second);
    }
    return table;
}

/// tracks x frames: the pitch in hertz, or 0.
Matrix tableOf(const std::vector<PitchTrack>& tracks, Index frames)
{
    Matrix table(std::ssize(tracks), frames);
    for (Index track = 0; track < table.rows(); ++track) {
        for (Index frame = tracks[track].firstFrame; frame < tracks[track].frames().end; ++frame) {
            table(track, frame) = tracks[track].at(frame).hz();
        }
    }
    return table;
}

/// Returns a row for each node, of its frame, first bin and end bin; the frames' times; and the
/// candidate pitches.
Tables nodes(const Tables& inputs)
{
    const PointCase scene(inputs);
    const Points& points = scene.points;
    Tables results{Matrix(points.count(), 3), Matrix(1, points.frames().size()),
                   Matrix(1, PitchFeatures::candidates)};
    for (Index node = 0; node < points.count(); ++node) {
        const Range bins = points.bands().binsOf(points[node].band);
        results[0](node, 0) = static_cast<float>(points[node].frame);
        results[0](node, 1) = static_cast<float>(bins.begin);
        results[0](node, 2) = static_cast<float>(bins.end);
    }
    for (Index frame = 0; frame < points.frames().size(); ++frame) {
        results[1](0, frame) = static_cast<float>(points.grid().centreSeconds(frame));
    }
    for (Index candidate = 0; candidate < PitchFeatures::candidates; ++candidate) {
        results[2](0, candidate) = PitchFeatures::hzOf(static_cast<float>(candidate));
    }
    return results;
}

/// Takes frames. Returns each one's features.
Tables featuresOfPitches(const Tables& inputs)
{
    const PointCase scene(inputs);
    const PitchFeatures features(*scene.recording, scene.points);
    Tables results;
    for (const float frame : scene.rest[0].cells()) {
        results.push_back(features.at(static_cast<Index>(frame)));
    }
    return results;
}

/// Takes the pitch network and frames. Returns the tracks, and then each frame's features.
Tables featuresOfHarmonics(const Tables& inputs)
{
    const PointCase scene(inputs);
    const std::vector<PitchTrack> tracks = scene.tracks();
    const SparseRows timbre = scene.timbre.sharesOf(scene.points);
    const HarmonicFeatures features(scene.points, tracks, timbre, scene.timbre.affinities);
    Tables results{tableOf(tracks, scene.points.frames().size())};
    for (const float frame : scene.rest[1].cells()) {
        results.push_back(features.at(static_cast<Index>(frame)));
    }
    return results;
}

/// Takes the pitch and harmonic networks, and values as nodes x columns. Returns the features of
/// the pairs of tracks, and the sums of the values over each track's points.
Tables featuresOfTracks(const Tables& inputs)
{
    const PointCase scene(inputs);
    const SparseRows timbre = scene.timbre.sharesOf(scene.points);
    Voices voices{scene.tracks(), {}};
    voices.shares = HarmonicFeatures(scene.points, voices.tracks, timbre, scene.timbre.affinities)
                        .shares(scene.network(1));
    voices.makeUp = makeUpOf(voices, scene.points, timbre, scene.timbre.components.count());
    return {trackPairFeatures(voices, scene.points, scene.timbre.affinities),
            voices.shares.transposeTimes(scene.rest[2], std::ssize(voices.tracks))};
}

/// Takes frames. Returns for each, and for each kind of link, the links' ends and their features.
Tables featuresOfLinks(const Tables& inputs)
{
    const PointCase scene(inputs);
    const LinkFeatures features(scene.points);
    Tables results;
    for (const float frame : scene.rest[0].cells()) {
        for (const LinkKind kind : {LinkKind::Continuity, LinkKind::CommonFate}) {
            LinkFeatures::Found found = features.at(static_cast<Index>(frame), kind);
            results.push_back(tableOf(found.ends));
            results.push_back(std::move(found.features));
        }
    }
    return results;
}

/// Takes the four FeatureNetworks, a count, and scales in rows. Returns each row's
/// Clusters::shares.
Tables cutsByScales(const Tables& inputs)
{
    const PointCase scene(inputs);
    const Evidence evidence = scene.evidence();
    Tables results;
    for (Index row = 0; row < scene.rest[5].rows(); ++row) {
        results.push_back(scene.clusters(evidence, scene.rest[5].row(row)).shares);
    }
    return results;
}

/// Takes the same, with one row of scales. Returns those shares, and the claims and their features.
Tables featuresOfShares(const Tables& inputs)
{
    const PointCase scene(inputs);
    const Evidence evidence = scene.evidence();
    const Clusters clusters = scene.clusters(evidence, scene.rest[5].cells());
    const Votes votes = votesOn(scene.points, scene.timbre, evidence, clusters);
    return {clusters.shares, tableOf(votes.claims), votes.features};
}

} // namespace

Steps pointSteps()
{
    return {{"nodes", nodes},
            {"pitch features", featuresOfPitches},
            {"harmonic features", featuresOfHarmonics},
            {"track features", featuresOfTracks},
            {"link features", featuresOfLinks},
            {"cuts", cutsByScales},
            {"share features", featuresOfShares}};
}

} // namespace stemma
