#pragma once

#include "core/methods/points/Evidence.h"
#include "core/methods/spectral/Graph.h"

namespace stemma {

/// How much each feature counts in the graph. They are fitted with the networks.
struct FeatureScales {
    /// From the values in the order below. Throws std::invalid_argument if some are missing.
    explicit FeatureScales(std::span<const float> values);

    /// The exponents of the chances that two components, and two tracks, share a source.
    float timbreSharpness;
    float pitchSharpness;
    /// The factor on the odds that a point goes by its pitch rather than its timbre.
    float pitchOdds;
    /// The weights of the two kinds of link, against 1 for the low-rank part.
    float continuity;
    float commonFate;
    /// An affinity of all points to all. Without it, a cut would take off any faint, odd sound
    /// before it parted two loud ones.
    float floor;
};

/// The learned affinity. Its atoms are the timbre's components, and then the pitch tracks.
Graph featureGraphOf(const Points& points, const Timbre& timbre, const Evidence& evidence,
                     const FeatureScales& scales);

} // namespace stemma
