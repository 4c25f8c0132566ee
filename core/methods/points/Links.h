#pragma once

#include "core/base/Progress.h"
#include "core/methods/learned/Network.h"
#include "core/methods/points/Points.h"
#include "core/methods/spectral/SparseRows.h"

namespace stemma {

/// The two kinds of link between nearby points, which make the banded part of the graph.
enum class LinkKind {
    /// To the neighbours, and along a band for up to 20 frames.
    Continuity,
    /// Across a frame, between points that start, stop, swell and glide together.
    CommonFate
};

/// Describes pairs of nearby points by their level and its changes alone.
class LinkFeatures {
public:
    /// Keeps a reference to the points.
    explicit LinkFeatures(const Points& points);

    struct Found {
        std::vector<std::pair<int, int>> ends;
        Matrix features; ///< One row per link.
    };

    /// The links that start in a frame. It may be called from any number of threads.
    Found at(Index frame, LinkKind kind) const;

    /// nodes x nodes: the chance that a link's ends share a source. Runs on all threads.
    SparseRows chances(LinkKind kind, const Network& network, const Progress& progress = {}) const;

private:
    const Points& m_points;
    /// nodes x values. The changes are the onset, the offset and the glide.
    Matrix m_changes;
    /// The levels in the frames around, with a mean of 0 and a length of up to 1.
    Matrix m_envelopes;
};

} // namespace stemma
