#include "core/methods/learned/LearnedMasks.h"

#include "core/dsp/VectorMath.h"

namespace stemma {

void LearnedMasks::strengths(Index frame, std::span<const int> groupOfComponent, float exponent,
                             Matrix& strengths, std::span<const Matrix> known) const
{
    // The network hedges, having been fitted on groupings that were partly wrong.
    constexpr float sharpening = 1.3F;
    FrameFeatures found = m_features.at(frame, groupOfComponent, strengths.rows(), known);
    std::vector<float> chances = m_network.chances(std::move(found.features));
    raiseToPower(chances, sharpening);
    raiseToPower(found.shares.cells(), exponent);
    for (std::size_t claim = 0; claim < chances.size(); ++claim) {
        found.shares(found.claims[claim].group, found.claims[claim].band) = chances[claim];
    }
    for (Index group = 0; group < strengths.rows(); ++group) {
        m_features.bands().spread(found.shares.row(group), strengths.row(group));
    }
}

} // namespace stemma
