#pragma once

#include "core/base/Range.h"

#include <span>
#include <vector>

namespace stemma {

/// A rise and fall of a level.
struct Swell {
    FrameRange frames;
    Index peak = 0;
    /// Over the higher of the valleys on its two sides.
    float prominenceDb = 0;
};

/// In order. Gaps of less than a tenth of a second, and shallow dips, do not end a swell.
std::vector<Swell> swellsOf(std::span<const float> powers, double hopSeconds);

} // namespace stemma
