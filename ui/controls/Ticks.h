#pragma once

#include "ui/controls/Plot.h"

namespace stemma {

/// Round times, far enough apart to read when `seconds` spans this many pixels. With a clock,
/// they are round by that.
Ticks timeTicks(Span seconds, double pixels, const std::optional<Clock>& clock = {});

/// Round frequencies in real hertz, by their height on the view's axis, at least `spacing` pixels
/// apart.
Ticks frequencyTicks(const View& view, Span heights, double pixels, double spacing);

} // namespace stemma
