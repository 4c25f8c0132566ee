#include "core/methods/points/Atoms.h"

#include "core/dsp/Rows.h"

#include <cmath>

namespace stemma {
namespace {

constexpr float cellsPerOctave =
    static_cast<float>(Atoms::pitchCells * PitchFeatures::perOctave) / PitchFeatures::candidates;
/// A voice mostly keeps this near to its middle.
constexpr float rangeOctaves = 0.45F;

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

} // namespace stemma
