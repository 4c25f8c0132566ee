#pragma once

#include "core/methods/points/PitchTracks.h"
#include "core/methods/spectral/SparseRows.h"

namespace stemma {

/// Describes how each point of a frame lies against the harmonics of each track that sounds there,
/// and against those of the track's strongest rival.
class HarmonicFeatures {
public:
    /// Keeps references. The timbre is nodes x components, with these affinities between them.
    HarmonicFeatures(const Points& points, const std::vector<PitchTrack>& tracks,
                     const SparseRows& timbre, const Matrix& affinities);

    const std::vector<int>& tracksIn(Index frame) const { return m_tracksInFrame[frame]; }

    /// A row for each of the frame's nodes and, within it, each of its tracks. It may be called
    /// from any number of threads.
    Matrix at(Index frame) const;

    /// nodes x tracks: the share of a point that is the track's. A row sums to 1 at most. Runs on
    /// all threads.
    SparseRows shares(const Network& network, const Progress& progress = {}) const;

private:
    static constexpr std::size_t featuresPerTrack = 19;
    using TrackFeatures = std::array<float, featuresPerTrack>;

    TrackFeatures featuresOf(Index node, int track) const;

    const Points& m_points;
    const std::vector<PitchTrack>& m_tracks;
    const SparseRows& m_timbre;
    std::vector<std::vector<int>> m_tracksInFrame;
    /// For each track, the features that are the same all along it.
    std::vector<std::array<float, 3>> m_traits;
    /// tracks x components: the share of a component, while the track sounds, on its harmonics.
    Matrix m_onHarmonics;
    /// tracks x components: a component's affinity to what lies on the track's harmonics.
    Matrix m_kinship;
};

} // namespace stemma
