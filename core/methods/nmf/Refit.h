#pragma once

#include "core/dsp/Bands.h"
#include "core/methods/Box.h"
#include "core/methods/Components.h"

namespace stemma {

/// Fits the factors to their own model again, with the groups that a box opposes held back inside
/// it. Spectra learn from that, so the change reaches wherever they sound.  Runs on all threads.
Factors refitForBoxes(const Factors& factors, const std::vector<int>& groups,
                      const std::vector<Box>& boxes, const Progress& progress);

/// The same, in the bands that the boxes are in.
inline Components refitForBoxes(const Components& components, const Bands& bands,
                                const std::vector<int>& groups, const std::vector<Box>& boxes,
                                const Progress& progress)
{
    Factors factors = refitForBoxes({components.activations(), bands.sum(components.spectra())},
                                    groups, boxes, progress);
    factors.bases = bands.spread(factors.bases);
    return Components(std::move(factors), components.balances());
}

} // namespace stemma
