#pragma once

#include "core/base/Progress.h"
#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// This many of a long recording's frames, ascending. Its moments are sorted into kinds by their
/// coarse spectra. A third of the frames are spread evenly over the kinds, so that a rare sound is
/// among them, and the others evenly over the time. Reads all of it, and runs on all threads.
std::vector<Index> variedSample(const Recording& recording, const FrameGrid& grid, Index count,
                                const Progress& progress = {});

/// So many frames, ascending, each with a chance that goes with its level.
std::vector<Index> loudSample(std::span<const float> levels, Index count);

} // namespace stemma
