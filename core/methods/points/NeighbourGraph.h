#pragma once

#include "core/methods/points/Points.h"
#include "core/methods/spectral/Graph.h"

namespace stemma {

/// The affinity of Vinyes's slides: each point is linked to its 7 x 7 neighbours by their distance
/// in level, under local scaling.
Graph neighbourGraphOf(const Points& points);

/// Turns distances, given in the rows of both ends, into exp(-d^2 / (s_i s_j)), where s is a node's
/// distance to its seventh nearest (Zelnik-Manor and Perona, 2004, eq. 1), or `leastScale`.
Graph locallyScaled(const SparseRows& distances, float leastScale);

} // namespace stemma
