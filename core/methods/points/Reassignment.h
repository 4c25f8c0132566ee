#pragma once

#include "core/methods/Box.h"
#include "core/methods/points/Segments.h"

namespace stemma {

/// What a refit is to factors: inside each box that is still contradicted, the parts of points that
/// it opposes go to the most akin segment that it does not.
Segments reassignForBoxes(Segments segments, const std::vector<int>& groups,
                          const std::vector<Box>& boxes);

} // namespace stemma
