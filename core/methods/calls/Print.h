#pragma once

#include "core/methods/calls/Strip.h"

#include <array>

namespace stemma::calls {

/// All that is needed to compare one call with others through the same lens. It is small and has
/// no pointers, so that a survey can keep one for each find and judge it again later.
struct Print {
    /// Levels count down from the picture's loudest cell.
    static constexpr float stepsPerDb = 3;
    /// Likeness to itself at so many offsets in time and frequency, and then at so many in time.
    static constexpr Index grains = 24;
    static constexpr Index rhythms = 10;
    /// The loudest moment in each of three stretches before the call, and then after it.
    static constexpr Index neighbours = 6;

    /// Of the call whose middle is at this time.
    static Print of(const Strip& strip, double seconds);

    Lens lens;
    /// As moments x rows.
    std::array<std::uint8_t, Lens::columns * Lens::rows> levels{};
    std::array<std::uint8_t, Lens::rows> floors{};
    /// What the picture is too coarse to show: trills, harmonics and the slope of each note. In
    /// hundredths.
    std::array<std::int8_t, grains + rhythms> texture{};
    /// In decibels over the call's own loudest moment.
    std::array<std::int8_t, neighbours> surroundings{};
};

} // namespace stemma::calls
