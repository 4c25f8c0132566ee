#pragma once

#include "ui/controls/Plot.h"

namespace stemma {

/// Round times, far enough apart to read when `seconds` spans this many pixels. With a clock,
/// they are round by that.
Ticks timeTicks(Span seconds, double pixels, const std::optional<Clock>& clock = {});

/// Round frequencies, by their height on the axis, at least `spacing` pixels apart.
Ticks frequencyTicks(const FrequencyAxis& axis, Span heights, double pixels, double spacing);

} // namespace stemma
