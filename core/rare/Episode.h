#pragma once

#include "core/pipeline/Analysis.h"
#include "core/rare/Surprises.h"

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

/// The sum over a branch's leaves of a value for each.
double sumUnder(const Tree& tree, NodeId branch, std::span<const float> ofLeaf);

/// Analyses these frames as a clip, and keeps the branches that hold the surplus.
Episode episodeIn(FrameRange frames, const Analysis& analysis, const Surprises& surprises,
                  const Progress& progress);

} // namespace stemma
