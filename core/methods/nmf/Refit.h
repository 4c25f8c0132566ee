#pragma once

#include "core/methods/Box.h"

namespace stemma {

/// Fits the factors to their own model again, with the groups that a box opposes held back inside
/// it. Spectra learn from that, so the change reaches wherever they sound.  Runs on all threads.
Factors refitForBoxes(const Factors& factors, const std::vector<int>& groups,
                      const std::vector<Box>& boxes, const Progress& progress);

} // namespace stemma
