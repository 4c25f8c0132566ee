#pragma once

#include "core/dsp/Tracks.h"

namespace stemma {

/// The first track at its own pace, with every frequency divided by a whole number, so that
/// ultrasound can be heard. Any split of a range gives the same samples.
Tracks shiftedDown(Tracks tracks, int divisor);

} // namespace stemma
