#pragma once

#include "core/methods/Analysis.h"
#include "core/methods/pointing/Examples.h"
#include "core/methods/pointing/PointedDecomposition.h"

namespace stemma::pointing {

/// A sound to look for. Its areas are in the samples of the analysed recording.
struct Sought {
    std::vector<Example> examples;
    /// The fingerprints of sounds that it is not, as rows.
    Matrix rivals{};
    Area within{};
    std::vector<Area> allIn{};  ///< All that sounds in these is its own.
    std::vector<Area> noneIn{}; ///< Nothing in these is.
    /// What an earlier search of the same grid found. It holds wherever this one does not look.
    const PointedDecomposition* earlier = nullptr;
};

/// The stretches that a search hears one at a time, so that each gives the same wherever it starts.
std::vector<FrameRange> sectionsOf(const Fit& fit);

/// Looks for some sounds in some of the sections, in one pass of the network. Each result is meant
/// to be a step above those before it. Runs on all threads. Throws Cancelled.
std::vector<DecompositionPtr> sweep(const Analysis& analysis, std::span<const Sought> sounds,
                                    std::span<const FrameRange> sections, const Progress& progress);

} // namespace stemma::pointing
