#pragma once

#include "core/base/Matrix.h"
#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// The power that the network hears in each frame of an analysis.
struct LayerPowers {
    static constexpr Index bands = 12;
    /// Of about three quarters of an octave each.
    static Index bandAt(double hz);

    // Both are frames x bands.
    Matrix all;
    Matrix background;
};

/// The frames from the first that is not as good as silent to the last. Empty if all are.
FrameRange soundingIn(FrameRange frames, const Recording& recording, const FrameGrid& grid);

/// Cuts a recording where its background suddenly changes for good, and then each part that is too
/// long where little happens. The scenes ascend, and leave out only silence. There is at least one.
std::vector<FrameRange> findScenes(const Recording& recording, const FrameGrid& grid,
                                   const LayerPowers& powers, double longestSeconds = 64);

} // namespace stemma
