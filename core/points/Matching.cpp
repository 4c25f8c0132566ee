#include "core/points/Matching.h"

#include "core/learned/Weights.h"
#include "core/math/Rows.h"
#include "core/points/CueGraph.h"

#include <numeric>

namespace stemma {
namespace {

/// Clusters that share points attract each other, and those of one stretch repel each other, or
/// two like voices would be cut into an earlier and a later half. Timbre and pitch count far more.
constexpr float linkWeight = 0.05F;

/// The clusters of one stretch x those of the next: the share of the first's witnesses in each.
Matrix agreementOf(const Stretch& stretch, const Stretch& next, const Table<Owners>& owners)
{
    Matrix counts(stretch.pieceWeights.rows(), next.pieceWeights.rows());
    for (const auto& [frame, band, cluster] : stretch.witnesses) {
        for (const auto& [piece, share] : owners(frame, band).parts()) {
            counts(cluster, piece / next.pieceWeights.columns()) += share;
        }
    }
    return withUnitSum(std::move(counts));
}

Graph graphOf(const std::vector<Stretch>& stretches, const Table<Owners>& owners,
              const Atoms& atoms)
{
    double total = 1e-20;
    for (const Stretch& stretch : stretches) {
        const auto cells = stretch.pieceWeights.cells();
        total = std::accumulate(cells.begin(), cells.end(), total);
    }
    const auto scale = static_cast<float>(1 / total);
    const CueScales scales(weights::scales());
    Graph graph{{}, {}, mapped(atoms.affinities(), [&](float chance) {
                    return std::pow(chance, scales.timbreSharpness) + scales.floor;
                })};
    for (auto stretch = stretches.begin(); stretch != stretches.end(); ++stretch) {
        const Matrix& pieces = stretch->pieceWeights;
        const auto next = stretch + 1;
        const bool last = next == stretches.end();
        const Matrix agreement = last ? Matrix() : agreementOf(*stretch, *next, owners);
        const Matrix masses = rowSums(pieces);
        const Matrix nextMasses = last ? Matrix() : rowSums(next->pieceWeights);
        const Index nextNode = graph.nodes() + pieces.rows();
        for (Index cluster = 0; cluster < pieces.rows(); ++cluster) {
            graph.memberships.startRow();
            for (Index atom = 0; atom < pieces.columns(); ++atom) {
                graph.memberships.add(atom, scale * pieces(cluster, atom));
            }
            graph.links.startRow();
            for (Index other = 0; other < cluster; ++other) {
                graph.links.add(nextNode - pieces.rows() + other,
                                -linkWeight * scale / static_cast<float>(pieces.rows() - 1) *
                                    std::min(masses(cluster, 0), masses(other, 0)));
            }
            for (Index other = 0; other < agreement.columns(); ++other) {
                graph.links.add(nextNode + other,
                                linkWeight * scale * agreement(cluster, other) *
                                    std::min(masses(cluster, 0), nextMasses(other, 0)));
            }
        }
    }
    return graph;
}

} // namespace

Clusters matchStretches(const std::vector<Stretch>& stretches, const Table<Owners>& owners,
                        const Atoms& atoms, const CutOptions& options, const Progress& progress)
{
    if (stretches.size() > 1) {
        return normalisedCut(graphOf(stretches, owners, atoms), options, progress);
    }
    const auto found = static_cast<int>(stretches[0].pieceWeights.rows());
    return {options.clusters.value_or(found), stretches[0].likelyCount,
            Range{0, found}.indices<int>()};
}

} // namespace stemma
