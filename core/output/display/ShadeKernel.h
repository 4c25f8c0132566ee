#pragma once

#include "core/dsp/VectorMath.h"
#include "core/output/display/Colouring.h"

// The loops that colour one column of a picture, on the widest vectors that the CPU has.
namespace stemma {

/// Mixes each point's inks by the squares of their amplitudes, which are inks x points. Brightness
/// runs from 0 to 1, and falls by `perNeper` as the inks' gains take sound away. A ramp, if there
/// is one, replaces the inks' colours.
void shade(const Matrix& amplitudes, std::span<const Ink> inks, std::span<const float> brightness,
           float perNeper, const Ramp* ramp, std::span<Pixel> pixels);

} // namespace stemma
