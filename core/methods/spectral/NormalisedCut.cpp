#include "core/methods/spectral/NormalisedCut.h"

#include "core/dsp/Rows.h"
#include "core/methods/spectral/KMeans.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

constexpr Index sampledNodes = 400;

/// J / n of their eq. 3, over the first columns: 1 if each row has a single value that is not zero.
double misalignment(const Matrix& rows, Index columns)
{
    double total = 0;
    for (Index row = 0; row < rows.rows(); ++row) {
        float sum = 0;
        float largest = 1e-20F;
        for (const float value : rows.row(row).first(columns)) {
            sum += value * value;
            largest = std::max(largest, value * value);
        }
        total += sum / largest;
    }
    return total / static_cast<double>(rows.rows());
}

/// By a Givens rotation.
Matrix rotated(Matrix rows, Index first, Index second, float angle)
{
    const float cosine = std::cos(angle);
    const float sine = std::sin(angle);
    for (Index row = 0; row < rows.rows(); ++row) {
        const float a = rows(row, first);
        const float b = rows(row, second);
        rows(row, first) = cosine * a - sine * b;
        rows(row, second) = sine * a + cosine * b;
    }
    return rows;
}

/// Tries the angle both ways in every plane, keeps what helps, and returns the cost.
double sweep(Matrix& rows, Index columns, float angle, double cost)
{
    for (Index first = 0; first < columns; ++first) {
        for (Index second = 0; second < first; ++second) {
            for (const float turn : {angle, -angle}) {
                Matrix trial = rotated(rows, first, second, turn);
                if (const double tried = misalignment(trial, columns); tried < cost) {
                    cost = tried;
                    rows = std::move(trial);
                    break;
                }
            }
        }
    }
    return cost;
}

/// Rotates the first columns to the least misalignment, and returns it.
double align(Matrix& rows, Index columns)
{
    constexpr int sweeps = 16;
    double cost = misalignment(rows, columns);
    float angle = std::numbers::pi_v<float> / 4;
    for (int number = 0; number < sweeps; ++number, angle *= 0.7F) {
        cost = sweep(rows, columns, angle, cost);
    }
    return cost;
}

/// The largest count c whose leading c eigenvectors can best be rotated so that each node has one
/// large coordinate. It is at most the number of eigenvectors.
int selfTunedCount(const Embedding& embedding, const SelfTuning& tuning)
{
    Matrix rows = sampleByWeight(embedding.coordinates, embedding.weights, sampledNodes);
    int chosen = 1;
    double best = 0;
    // Each count starts from the rotation of the one before.
    for (int count = 2;
         count <= rows.columns() && embedding.eigenvalues[count - 1] >= tuning.leastEigenvalue;
         ++count) {
        const double quality = 1 - (align(rows, count) - 1) / count;
        best = std::max(best, quality);
        chosen = quality >= best - tuning.tolerance ? count : chosen;
    }
    return chosen;
}

} // namespace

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
