#include "core/methods/points/Matching.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/points/FeatureGraph.h"

#include <numeric>

namespace stemma {
namespace {

/// Clusters that share points attract each other, and those of one section repel each other, or
/// two like voices would be cut into an earlier and a later half. Timbre and pitch count far more.
constexpr float linkWeight = 0.05F;

/// The clusters of one section x those of the next: the share of the first's witnesses in each.
Matrix agreementOf(const Section& section, const Section& next, const Table<Owners>& owners)
{
    Matrix counts(section.pieceWeights.rows(), next.pieceWeights.rows());
    for (const auto& [frame, band, cluster] : section.witnesses) {
        for (const auto& [piece, share] : owners(frame, band).parts()) {
            counts(cluster, piece / next.pieceWeights.columns()) += share;
        }
    }
    return withUnitSum(std::move(counts));
}

Graph graphOf(const std::vector<Section>& sections, const Table<Owners>& owners, const Atoms& atoms)
{
    double total = 1e-20;
    for (const Section& section : sections) {
        const auto cells = section.pieceWeights.cells();
        total = std::accumulate(cells.begin(), cells.end(), total);
    }
    const auto scale = static_cast<float>(1 / total);
    const FeatureScales scales(weights::scales());
    Graph graph{{}, {}, mapped(atoms.affinities(), [&](float chance) {
                    return std::pow(chance, scales.timbreSharpness) + scales.floor;
                })};
    for (auto section = sections.begin(); section != sections.end(); ++section) {
        const Matrix& pieces = section->pieceWeights;
        const auto next = section + 1;
        const bool last = next == sections.end();
        const Matrix agreement = last ? Matrix() : agreementOf(*section, *next, owners);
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

Clusters matchSections(const std::vector<Section>& sections, const Table<Owners>& owners,
                       const Atoms& atoms, const CutOptions& options, const Progress& progress)
{
    if (sections.size() > 1) {
        return normalisedCut(graphOf(sections, owners, atoms), options, progress);
    }
    const auto found = static_cast<int>(sections[0].pieceWeights.rows());
    return {options.clusters.value_or(found), sections[0].likelyCount,
            Range{0, found}.indices<int>()};
}

} // namespace stemma
