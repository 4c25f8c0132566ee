#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/dsp/Tracks.h"

namespace stemma {

/// Masks made from the true sources: the most that masking could do.
enum class IdealMask {
    Binary, ///< Each point goes to the reference that is strongest there.
    Ratio   ///< Each point is shared out by the references' magnitudes.
};

/// Turns the references' magnitudes, references x points, into their masks.
void makeIdealMasks(IdealMask kind, Matrix& magnitudes);

/// One track per reference. The references have the mixture's shape.
Tracks idealTracks(const RecordingPtr& mixture, const std::vector<RecordingPtr>& references,
                   const FrameGrid& grid, IdealMask kind);

} // namespace stemma
