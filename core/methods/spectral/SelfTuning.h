#pragma once

#include "core/methods/spectral/Embedding.h"

namespace stemma {

/// The defaults are those of Zelnik-Manor and Perona (2004).
struct SelfTuning {
    /// A count whose quality is this near to the best is as good.
    double tolerance = 0.001;
    /// A count needs as many eigenvalues of at least this. Only so can the answer be one.
    double leastEigenvalue = -1;
};

/// The largest count c whose leading c eigenvectors can best be rotated so that each node has one
/// large coordinate. It is at most the number of eigenvectors.
int selfTunedCount(const Embedding& embedding, const SelfTuning& tuning);

} // namespace stemma
