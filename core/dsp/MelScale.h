#pragma once

#include <cmath>

namespace stemma {

/// The HTK mel scale: even steps are roughly even in perceived pitch.
inline double melFromHz(double hz)
{
    return 2595 * std::log10(1 + hz / 700);
}

inline double hzFromMel(double mel)
{
    return 700 * (std::pow(10.0, mel / 2595) - 1);
}

} // namespace stemma
