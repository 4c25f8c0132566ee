#pragma once

#include "core/document/SavedSound.h"
#include "core/io/audio/Area.h"
#include "core/methods/Analysis.h"

namespace stemma {

/// An area's sound, taken into components.
struct Region {
    Area area;
    Index offset = 0;                 ///< Where the analysed excerpt starts in the recording.
    AnalysisPtr analysis;             ///< Of the excerpt.
    std::vector<SavedSound> sounds{}; ///< Those that were looked for.
    /// The fingerprint of the excerpt as it was analysed. Empty if that was all of the area's
    /// sound.
    std::string heard{};
    /// What the analysis was before kept sounds joined it. It is not saved.
    AnalysisPtr common{};
    /// How much each component sounds in the excerpt outside the area, or else inside it.
    std::vector<double> weightsAround = measureAround();
    /// Where each component first sounds clearly inside the area, in the recording. Empty if they
    /// have no layers, and so no kinds to be named by.
    std::vector<Index> onsets = findOnsets();

    const Tree& tree() const { return analysis->tree; }
    /// The area's samples, and half a window on each side over which its sound fades.
    SampleRange reach() const;
    /// From 1 inside the area to 0 beyond its reach.
    float fadeAt(Index sample) const;
    /// The analysis's frame nearest to a position in the recording.
    Index frameAt(double sample) const
    {
        return analysis->decomposition->frameAt(sample - static_cast<double>(offset));
    }
    /// The inverse.
    double sampleAt(Index frame) const
    {
        return static_cast<double>(offset) +
               analysis->grid().centreSeconds(frame) * analysis->grid().rateHz();
    }
    FrameRange framesOf(SampleRange samples) const
    {
        return {frameAt(static_cast<double>(samples.begin)),
                frameAt(static_cast<double>(samples.end)) + 1};
    }
    /// The same, with other components under the same merges.
    std::shared_ptr<const Region> with(const DecompositionPtr& decomposition) const;

    std::vector<double> measureAround() const;
    std::vector<Index> findOnsets() const;
};

using RegionPtr = std::shared_ptr<const Region>;

} // namespace stemma
