#pragma once

#include "core/output/display/Colouring.h"

// The loops that colour one column of a picture, on the widest vectors that the CPU has.
namespace stemma {

/// The kernels take columns whose length is rounded up like this.
constexpr Index paddedRows(Index rows)
{
    constexpr Index block = 64;
    return (rows + block - 1) / block * block;
}

struct ScaledRow {
    const float* values;
    float scale;
};

/// Adds all the terms to `sum` in one pass.
void addScaledRows(std::span<float> sum, std::span<const ScaledRow> terms);

/// Mixes each point's inks by the squares of their amplitudes, which are inks x points. Brightness
/// runs from 0 to 1, and falls by `perNeper` as the inks' gains take sound away. A ramp, if there
/// is one, replaces the inks' colours.
void shade(const Matrix& amplitudes, std::span<const Ink> inks, std::span<const float> brightness,
           float perNeper, const Ramp* ramp, std::span<Pixel> pixels);

} // namespace stemma
