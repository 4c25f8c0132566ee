#pragma once

#include "core/methods/spectral/Embedding.h"

#include <optional>

namespace stemma {

/// The defaults are those of Zelnik-Manor and Perona (2004).
struct SelfTuning {
    /// A count whose quality is this near to the best is as good.
    double tolerance = 0.001;
    /// A count needs as many eigenvalues of at least this. Only so can the answer be one.
    double leastEigenvalue = -1;
};

struct CutOptions {
    /// Self-tuned if empty.
    std::optional<int> clusters;
    SelfTuning tuning{};
    /// The bounds of a self-tuned count.
    int fewest = 1;
    int most = 8;
    std::uint32_t seed = 0;
};

struct Clusters {
    int count = 1;
    /// The count before it was raised to CutOptions::fewest.
    int likelyCount = 1;
    std::vector<int> labels{};
    /// nodes x clusters: the labels as far as the eigenvectors can express them. Each row sums
    /// to 1, and a node that lies between clusters has a part in each. Some are a little negative.
    Matrix shares{};
};

/// The R-way normalised cut: weighted k-means on the leading R eigenvectors (Bach and Jordan,
/// 2006, figure 2). Throws as embed() does.
Clusters normalisedCut(const Graph& graph, const CutOptions& options,
                       const Progress& progress = {});

/// nodes x clusters: each node's weight, in the column of its label.
Matrix weightsByCluster(const Clusters& clusters, std::span<const float> weights);

} // namespace stemma
