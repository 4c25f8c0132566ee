#pragma once

#include "core/methods/Analysis.h"

namespace stemma {

/// A brief sound of an earlier analysis, which the next must have too, whatever its settings.
struct KeptSound {
    int source = 0; ///< The id of the source that holds it.
    AnalysisPtr analysis;
    Index offset = 0; ///< Where that analysis starts in the whole recording.
    double lowHz = 0;
    double highHz = 0;
    /// When it sounds in the whole recording: ascending, and apart.
    std::vector<SampleRange> stretches{};
    /// Its components in that analysis.
    std::vector<NodeId> leaves{};
    /// Those of them from which a new component starts.
    std::vector<NodeId> seeds{};

    bool soundsIn(SampleRange samples) const;

    bool operator==(const KeptSound&) const = default;
};

/// The components that withKeptSounds() adds.
int componentCountOf(std::span<const KeptSound> sounds);

/// Takes the sounds out of an analysis's components, and adds one for each of their seeds, in turn.
/// The analysis starts at `offset` in the whole recording. Runs on all threads. Throws Cancelled.
AnalysisPtr withKeptSounds(const AnalysisPtr& analysis, Index offset,
                           std::span<const KeptSound> sounds, const Progress& progress = {});

} // namespace stemma
