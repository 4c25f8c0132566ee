#pragma once

#include "core/methods/Analysis.h"
#include "core/methods/rare/Surprises.h"

namespace stemma {

/// A few seconds of a long recording, in which what is surprising has been parted from all else.
struct Episode {
    static constexpr int componentCount = 12;

    FrameRange frames;
    /// The surprising sound's components, in bands and on the scale of the long recording's.
    Factors factors;
    std::vector<float> balances;
    /// Their tree, with heights up to 1.
    std::vector<Merge> merges;
    /// The activations that the long recording's components have there without them.
    Matrix others;
};

/// As factorise(), for data of any mean. The bases that it returns sum to 1.
Factors fitAtOwnScale(Matrix data, Factors start, const NmfOptions& options);

/// Analyses these frames as a clip, and keeps the branches that hold the surplus.
Episode episodeIn(FrameRange frames, const Analysis& analysis, const Surprises& surprises,
                  const Progress& progress);

} // namespace stemma
