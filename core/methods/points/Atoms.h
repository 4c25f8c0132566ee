#pragma once

#include "core/methods/points/PitchTracks.h"
#include "core/methods/points/Timbre.h"

namespace stemma {

/// What points can be made of anywhere in a recording: the timbre's components, and then cells of
/// pitch. Sections are compared in these terms, and a segment is a cluster's part of a few.
class Atoms {
public:
    static constexpr Index pitchCells = 64;

    static Index countWith(const Timbre& timbre) { return timbre.components.count() + pitchCells; }
    static Index cellOf(const PitchTrack& track);

    /// From pitchCells x components: the weight of each component in the tracks of each cell.
    Atoms(const Timbre& timbre, const Matrix& cellMakeUp);

    /// atoms x atoms: about the chance that two share a source.
    const Matrix& affinities() const { return m_affinities; }
    /// One column: see Components::balances().
    const Matrix& balances() const { return m_balances; }

private:
    Matrix m_affinities;
    Matrix m_balances;
};

/// How pieces, as clusters x atoms, are joined into segments.
struct Joining {
    Table<int> segmentOfPiece;
    /// Of each segment.
    std::vector<int> clusters;
    std::vector<float> balances;
    /// segments x segments
    Matrix affinities;
};

/// The heaviest pieces each found a segment, and every other joins the most akin of its cluster.
/// There are at most `count` segments, but every cluster has one, even if it is empty.
Joining joinPieces(const Matrix& weights, const Atoms& atoms, int count);

} // namespace stemma
