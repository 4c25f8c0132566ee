#pragma once

#include "core/methods/pointing/Passage.h"
#include "core/methods/pointing/Planes.h"

namespace stemma::pointing {

/// The share of each cell that is neither voice nor background, in the frames in which `boxed` has
/// a 1. What flanks those tells what belongs there. Runs on all threads.
Matrix intruderIn(const Passage& passage, const Matrix& boxed, const Judges& judges);

} // namespace stemma::pointing
