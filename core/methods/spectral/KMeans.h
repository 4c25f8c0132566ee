#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// Rows drawn at even steps of the summed weight, so that each stands for as much of it.
Matrix sampleByWeight(const Matrix& rows, std::span<const float> weights, Index count);

/// Each row's cluster, for the least weighted sum of squared distances that several seeded
/// k-means++ starts find. A cluster is empty only if there are too few different rows.
std::vector<int> weightedKMeans(const Matrix& rows, std::span<const float> weights, int count,
                                std::uint32_t seed);

} // namespace stemma
