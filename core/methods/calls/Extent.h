#pragma once

#include "core/methods/calls/Strip.h"

namespace stemma::calls {

/// Where a call lies, in real seconds and hertz.
struct Extent {
    double startSeconds = 0;
    double endSeconds = 0;
    double lowHz = 0;
    double highHz = 0;

    /// From a box in the recording's own samples and hertz.
    static Extent of(const Area& box, const Soundscape& sound);

    double middleSeconds() const { return (startSeconds + endSeconds) / 2; }
    Lens lens() const { return Lens::around(endSeconds - startSeconds, lowHz, highHz); }
};

/// A box that was drawn loosely is drawn in to what stands out in it. One that may hold several
/// calls is drawn in to the loudest.
Extent drawnIn(const Extent& box, const Soundscape& sound, bool mayHoldSeveral);

} // namespace stemma::calls
