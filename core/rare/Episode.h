#pragma once

#include "core/pipeline/Analysis.h"
#include "core/rare/Surprises.h"

namespace stemma {

/// A few seconds of a long recording, in which one sound has been parted from all else.
struct Episode {
    FrameRange frames;
    /// The sound's magnitudes, as frames x bands, on the scale of the components.
    Matrix sound;
    /// The activations that the long recording's components have there without it.
    Matrix others;
    float balance = 0.5F;
};

/// Analyses these frames as a clip, and takes the branch that holds what the long analysis missed.
Episode episodeIn(FrameRange frames, const Analysis& analysis, const Surprises& surprises,
                  const Progress& progress);

/// The same fit at any scale: `factorise` wants data with a mean near 1. The bases that it returns
/// sum to 1.
Factors fitAtOwnScale(Matrix data, Factors start, const NmfOptions& options);

} // namespace stemma
