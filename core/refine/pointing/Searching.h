#pragma once

#include "core/refine/hints/Following.h"

namespace stemma {

/// The region of a search: that of the analysis which helps it, with what it has found.
RegionPtr regionOfSearch(const Region& host, const DecompositionPtr& found,
                         const std::vector<SavedSound>& sounds);

/// Does a step's search, and in the same pass those of the steps above that wait for theirs. Runs
/// on all threads. Throws Cancelled.
std::vector<Following> searchesFrom(const Document& document, const Step& first, Pace pace,
                                    const Progress& progress);

} // namespace stemma
