#include "core/methods/points/Atoms.h"

#include "core/dsp/Rows.h"

#include <cmath>

namespace stemma {
namespace {

constexpr float cellsPerOctave =
    static_cast<float>(Atoms::pitchCells * PitchFeatures::perOctave) / PitchFeatures::candidates;
/// A voice mostly keeps this near to its middle.
constexpr float rangeOctaves = 0.45F;

/// Of the heaviest piece. A lighter one would be a leaf with nothing to hear.
constexpr float leastPieceRatio = 1e-3F;

/// In rising order.
std::vector<Index> foundersOf(const Matrix& weights, int count)
{
    std::vector<Index> founders;
    for (Index cluster = 0; cluster < weights.rows(); ++cluster) {
        const auto row = weights.row(cluster);
        founders.push_back(cluster * weights.columns() +
                           (std::ranges::max_element(row) - row.begin()));
    }
    const auto cells = weights.cells();
    std::vector<Index> order = Range{0, std::ssize(cells)}.indices();
    std::ranges::stable_sort(order, std::greater(), [&](Index piece) { return cells[piece]; });
    for (const Index piece : order) {
        if (std::ssize(founders) < count && cells[piece] > leastPieceRatio * cells[order[0]] &&
            !std::ranges::contains(founders, piece)) {
            founders.push_back(piece);
        }
    }
    std::ranges::sort(founders);
    return founders;
}

} // namespace

Index Atoms::cellOf(const PitchTrack& track)
{
    return std::clamp<Index>(static_cast<Index>(track.meanOctaves() * cellsPerOctave), 0,
                             pitchCells - 1);
}

Atoms::Atoms(const Timbre& timbre, const Matrix& cellMakeUp)
{
    const Index components = timbre.components.count();
    const Matrix makeUp = stacked(identity(components), withUnitSum(cellMakeUp));
    m_balances = product(makeUp, columnOf(timbre.components.balances()));
    m_affinities = dotProducts(product(makeUp, timbre.affinities), makeUp);
    for (Index first = components; first < makeUp.rows(); ++first) {
        for (Index second = components; second < makeUp.rows(); ++second) {
            const float ranges = static_cast<float>(first - second) / cellsPerOctave / rangeOctaves;
            m_affinities(first, second) *= 0.4F + 0.6F * std::exp(-ranges * ranges);
        }
    }
}

Joining joinPieces(const Matrix& weights, const Atoms& atoms, int count)
{
    const std::vector<Index> founders = foundersOf(weights, count);
    const Index columns = weights.columns();
    Joining joining{Table<int>(weights.rows(), columns), {}, {}, {}};
    for (const Index founder : founders) {
        joining.clusters.push_back(static_cast<int>(founder / columns));
    }

    Matrix makeUp(std::ssize(founders), columns);
    for (Index cluster = 0; cluster < weights.rows(); ++cluster) {
        const auto own = std::ranges::equal_range(founders, cluster, {},
                                                  [&](Index piece) { return piece / columns; });
        for (Index atom = 0; atom < columns; ++atom) {
            const auto kinship = [&](Index founder) {
                return founder % columns == atom ? 2 : atoms.affinities()(atom, founder % columns);
            };
            const Index segment = std::ranges::max_element(own, {}, kinship) - founders.begin();
            joining.segmentOfPiece(cluster, atom) = static_cast<int>(segment);
            makeUp(segment, atom) = weights(cluster, atom) + 1e-15F;
        }
    }
    makeUp = withUnitSum(std::move(makeUp));
    const Matrix balances = product(makeUp, atoms.balances());
    joining.balances.assign(balances.cells().begin(), balances.cells().end());

    // The cut knew more than the atoms do, so its verdict counts too.
    constexpr float verdictShare = 0.3F;
    joining.affinities = dotProducts(product(makeUp, atoms.affinities()), makeUp);
    for (Index first = 0; first < makeUp.rows(); ++first) {
        for (Index second = 0; second < first; ++second) {
            const float verdict = joining.clusters[first] == joining.clusters[second] ? 1 : 0;
            joining.affinities(first, second) = joining.affinities(second, first) =
                std::min(std::lerp(joining.affinities(first, second), verdict, verdictShare), 1.0F);
        }
        joining.affinities(first, first) = 1;
    }
    return joining;
}

} // namespace stemma
