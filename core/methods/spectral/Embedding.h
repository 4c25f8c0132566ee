#pragma once

#include "core/base/Progress.h"
#include "core/methods/spectral/Graph.h"

namespace stemma {

/// The leading eigenvectors u of D^-1/2 W D^-1/2, with D the degrees.
struct Embedding {
    /// From the largest, which is 1.
    std::vector<double> eigenvalues;
    /// nodes x eigenvalues: D^-1/2 u, scaled to a weighted mean square of 1. The first is constant.
    Matrix coordinates;
    /// The degrees, scaled to a sum of 1.
    std::vector<float> weights;
};

struct EigenOptions {
    /// About the largest residual that is allowed.
    double tolerance = 1e-3;
    int mostRestarts = 200;
};

/// Gives `count` eigenvectors, or one for each node if there are fewer. The graph has a node, and
/// may be disconnected. Throws std::runtime_error if the solver does not converge, or Cancelled.
Embedding embed(const Graph& graph, Index count, const EigenOptions& options = {},
                const Progress& progress = {});

} // namespace stemma
