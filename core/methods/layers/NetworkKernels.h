#pragma once

#include "core/base/Matrix.h"

// The network's arithmetic besides its products, on the widest vectors that the CPU has. Lengths
// are multiples of 16.
namespace stemma::hearing {

/// Scales each row to a mean square of 1.
Matrix normed(Matrix rows);
/// Each value times its logistic function.
Matrix silu(Matrix values);
/// sums += values * taps, where the taps repeat.
void addTapped(std::span<float> sums, std::span<const float> values, std::span<const float> taps);

} // namespace stemma::hearing
