#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// The most sources that are ever estimated.
constexpr int mostLikelySources = 8;

/// Row n is the evidence for more than n + 1 sources, read from the weighted Ward tree of the
/// affinities: how high, how even and how clean the next split and those around it are.
/// `traits` has a row for each component or none, and is read for both sides of the split.
Matrix countFeatures(const Matrix& affinities, std::span<const double> componentWeights,
                     const Matrix& traits);

/// From 1 to the number of components.
int likelySourceCount(const Matrix& affinities, std::span<const double> componentWeights,
                      const Matrix& traits);

} // namespace stemma
