#pragma once

#include "core/base/Progress.h"
#include "core/dsp/FrameGrid.h"
#include "core/methods/features/Signatures.h"

namespace stemma {

/// What the small networks say of components that were fitted in layers.
struct Kinship {
    Matrix affinities;
    /// About how much of its source's energy each holds, so that a source's add up to 1 however
    /// faint or brief it is. Weighted by its sound, a large background would be split first.
    std::vector<double> saliences;
    int likelySources = 1;
};

/// Within one scene. Runs on all threads. Throws Cancelled.
Kinship kinshipOf(const Components& components, const FrameGrid& grid, const Signatures& signatures,
                  const Progress& progress = {});

/// What the salience network reads, with a row for each component.
Matrix salienceFeatures(const Components& components, const FrameGrid& grid,
                        const Signatures& signatures, const Matrix& affinities);

} // namespace stemma
