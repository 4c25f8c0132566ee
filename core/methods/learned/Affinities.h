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

/// The mean over as many draws of outlines as the components are long enough for.
Matrix learnedAffinities(const Components& components, const FrameGrid& grid,
                         const Signatures& signatures, const Progress& progress = {});

/// With further components up to this count, which are like no other.
Matrix withLoners(const Matrix& affinities, Index count);

Distances distancesFrom(const Matrix& affinities);

/// Between the leaves of two branches, by their weights.
double meanAffinity(const Tree& tree, const Matrix& affinities, NodeId first, NodeId second);

} // namespace stemma
