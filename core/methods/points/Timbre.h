#pragma once

#include "core/methods/Components.h"
#include "core/methods/points/Points.h"
#include "core/methods/spectral/SparseRows.h"

namespace stemma {

/// Spectra that recur through a whole recording, and how well they go together. Points that are
/// made of kindred spectra have one timbre, however far apart they lie.
struct Timbre {
    Components components;
    /// components x components
    Matrix affinities;

    /// Knows nothing of the sound: its spectra are zones of frequency, all about as akin.
    static Timbre ofZones(const FrameGrid& grid, Index frames);

    /// nodes x components: the main parts of each point's model. Each row sums to 1.
    SparseRows sharesOf(const Points& points) const;
};

} // namespace stemma
