#pragma once

#include "core/document/Region.h"

namespace stemma {

/// What the plots show of one region's components, small enough to sum while the cut moves.
struct RegionSummary {
    static constexpr int moments = 512;

    /// components x moments, which divide the region's area evenly. In the recording's own units:
    /// the sum of all cells is the area's energy.
    Table<double> energyOverTime;
    std::vector<double> energy; ///< The sum of each row.
    /// The tree's leaves, ordered so that neighbours have like spectra.
    std::vector<NodeId> leafOrder;

    /// Takes some tens of milliseconds, however long the region is.
    static RegionSummary of(const Region& region);
};

} // namespace stemma
