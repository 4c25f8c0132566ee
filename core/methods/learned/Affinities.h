#pragma once

#include "core/base/Progress.h"
#include "core/methods/features/Features.h"
#include "core/methods/learned/Network.h"
#include "core/methods/tree/Distances.h"
#include "core/methods/tree/Tree.h"

// An affinity is the chance that two components belong to one source. A table of them is
// symmetric, with ones on its diagonal. These functions run on all threads.
namespace stemma {

Matrix affinitiesFrom(const Features& features, const Network& network,
                      const Progress& progress = {});

/// Judges each pair by itself, and then again in the light of all those first judgements.
Matrix learnedAffinities(const Outlines& outlines, const Progress& progress = {});

/// How much each component counts in Ward's linkage. With signatures, a source that is brief or
/// faint counts for more than its share of the sound, or else a large one would be split before it.
std::vector<double> linkageWeightsOf(const Components& components, const FrameGrid& grid,
                                     const Signatures& signatures, const Matrix& affinities);

Distances distancesFrom(const Matrix& affinities);

/// Between the leaves of two branches, by their weights.
double meanAffinity(const Tree& tree, const Matrix& affinities, NodeId first, NodeId second);

} // namespace stemma
