#pragma once

#include "core/methods/points/PointSettings.h"
#include "core/methods/points/Timbre.h"
#include "core/methods/points/Voices.h"

namespace stemma {

/// The networks that weigh the features. The fit passes its own, and the programs the built-in
/// ones.
struct FeatureNetworks {
    const Network& pitch;
    const Network& harmonic;
    const Network& track;
    const Network& link;

    static FeatureNetworks builtIn();
};

/// What each feature says about the points of a section. One that is left out says nothing.
struct Evidence {
    /// nodes x components
    SparseRows timbre;
    Voices voices;
    /// nodes x nodes
    SparseRows continuity;
    SparseRows commonFate;
};

/// From 0 for a link whose ends are as likely two sounds as one, to 1 for a certain one.
inline float linkStrength(float chance)
{
    const float lead = std::max(2 * chance - 1, 0.0F);
    return lead * lead;
}

/// Runs on all threads.
Evidence evidenceOf(const Recording& recording, const Points& points, const Timbre& timbre,
                    const PointSettings& settings, const FeatureNetworks& networks,
                    const Progress& progress = {});

} // namespace stemma
