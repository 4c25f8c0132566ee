#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"

#include <functional>

namespace stemma {

/// Writes one frame's masks, into groups x bins. They sum to one over the groups.
using MaskMaker = std::function<void(Index frame, Matrix& masks)>;

/// One block per row of `gains` (outputs x groups): the recording under that mix of the masks.
/// Every channel gets the same mask. Any split of a range gives the same samples, and an output
/// that takes all groups equally is an exact, scaled copy of the recording.
std::vector<AudioBlock> applyMasks(const Recording& recording, const FrameGrid& grid,
                                   SampleRange range, const Matrix& gains,
                                   const MaskMaker& makeMasks);

} // namespace stemma
