#pragma once

#include "core/methods/learned/MaskFeatures.h"
#include "core/methods/learned/Network.h"

namespace stemma {

/// The exponent that the networks were fitted with.
constexpr float usualMaskExponent = 1.7F;

/// Shares out a frame more finely than whole components can. It follows any grouping at once, and
/// may be used from any number of threads.
class LearnedMasks {
public:
    /// Keeps a reference to the components.
    LearnedMasks(const Components& components, const FrameGrid& grid, Network network)
        : m_features(components, grid), m_network(std::move(network))
    {
    }

    /// Writes masks that are yet to be normalised, into groups x bins. Where a group's share of the
    /// model is not in doubt, that share is raised to the exponent. MaskFeatures reads `known`.
    void strengths(Index frame, std::span<const int> groupOfComponent, float exponent,
                   Matrix& strengths, std::span<const Matrix> known = {}) const;

private:
    MaskFeatures m_features;
    /// From the features of a claim, the share of the sound that is the group's.
    Network m_network;
};

} // namespace stemma
