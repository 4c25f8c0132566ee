#include "core/methods/spectral/NormalisedCut.h"

#include "core/dsp/Rows.h"
#include "core/methods/spectral/KMeans.h"

namespace stemma {

Clusters normalisedCut(const Graph& graph, const CutOptions& options, const Progress& progress)
{
    if (graph.nodes() == 0) {
        const int count = options.clusters.value_or(options.fewest);
        return {count, options.clusters.value_or(1), {}, Matrix(0, count)};
    }
    const Embedding embedding = embed(graph, options.clusters.value_or(options.most), {}, progress);
    Clusters clusters;
    clusters.likelyCount =
        options.clusters ? *options.clusters : selfTunedCount(embedding, options.tuning);
    clusters.count = options.clusters.value_or(std::max(clusters.likelyCount, options.fewest));

    const Matrix leading = embedding.coordinates.columnsIn(
        {0, std::min<Index>(clusters.count, embedding.coordinates.columns())});
    clusters.labels = weightedKMeans(leading, embedding.weights, clusters.count, options.seed);
    clusters.shares = product(
        leading, product(transposed(leading), weightsByCluster(clusters, embedding.weights)));
    return clusters;
}

Matrix weightsByCluster(const Clusters& clusters, std::span<const float> weights)
{
    Matrix table(std::ssize(weights), clusters.count);
    for (Index node = 0; node < table.rows(); ++node) {
        table(node, clusters.labels[node]) = weights[node];
    }
    return table;
}

} // namespace stemma
