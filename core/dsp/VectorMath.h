#pragma once

#include "core/base/Range.h"

#include <complex>
#include <span>

// Loops over whole spectra, on the widest vectors that the CPU has. Spans need no alignment, and
// inputs are at least as long as the span that is written.
namespace stemma {

/// sum += scale * values
void addScaled(std::span<float> sum, std::span<const float> values, float scale);

/// sum += |scale * spectrum|. The scale comes first, so that no square overflows or vanishes.
void addMagnitudes(std::span<float> sum, std::span<const std::complex<float>> spectrum,
                   float scale);

/// Raises non-negative values to a positive power. Results under 1e-30 become zero.
void raiseToPower(std::span<float> values, float exponent);

/// Replaces each value with the natural logarithm of value + floor. The floor is positive.
void takeLogarithm(std::span<float> values, float floor);

float largestMagnitude(std::span<const float> values);
float dot(std::span<const float> values, std::span<const float> others);

/// A picture's columns have their length rounded up like this.
constexpr Index paddedRows(Index rows)
{
    constexpr Index block = 64;
    return (rows + block - 1) / block * block;
}

struct ScaledRow {
    const float* values;
    float scale;
};

/// Adds all the terms to `sum` in one pass. Its length is a padded one.
void addScaledRows(std::span<float> sum, std::span<const ScaledRow> terms);

} // namespace stemma
