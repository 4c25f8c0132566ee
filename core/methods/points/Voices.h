#pragma once

#include "core/methods/points/PitchTracks.h"
#include "core/methods/spectral/SparseRows.h"

namespace stemma {

/// The pitched part of a section.
struct Voices {
    std::vector<PitchTrack> tracks;
    /// nodes x tracks: see HarmonicFeatures::shares().
    SparseRows shares;
    /// tracks x components: the weight of each of the timbre's components in a track's points.
    Matrix makeUp{};
    /// tracks x tracks: the chance that two share a source.
    Matrix affinities{};
};

Matrix makeUpOf(const Voices& voices, const Points& points, const SparseRows& timbre,
                Index components);

/// Evidence on whether two tracks are one source's: their range, envelope and timbre, whether one
/// goes on where the other ends, and how they lie against the tracks that sound with them.
/// There is a row for each first track and, within it, each second track that is before it.
Matrix trackPairFeatures(const Voices& voices, const Points& points,
                         const Matrix& timbreAffinities);

/// From those rows.
Matrix trackAffinities(Matrix pairFeatures, Index tracks, const Network& network);

} // namespace stemma
