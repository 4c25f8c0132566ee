#pragma once

#include "core/io/audio/Area.h"
#include "core/methods/Renderer.h"
#include "core/methods/rare/KeptSounds.h"

namespace stemma {

/// The sound inside an area, as a recording of its own. It keeps a few seconds on each side, which
/// help the analysis to learn what goes on through the area.
struct Excerpt {
    RecordingPtr recording;
    Index offset = 0; ///< Where it starts in the whole recording.
};

/// The samples of an area's excerpt, in a recording of this length.
SampleRange excerptRange(SampleRange area, Index length, int rateHz);

/// It leaves out any DC offset, which would outweigh every sound, and thump once it was masked.
Excerpt excerptOf(const RecordingPtr& recording, const Area& area, const Progress& progress = {});

/// An area of a recording, taken into components.
struct Region {
    Area area;
    Index offset = 0;     ///< Where the analysed excerpt starts in the recording.
    AnalysisPtr analysis; ///< Of the excerpt.
    Renderer renderer{analysis};
    /// What it was before hints refitted it, if they did. It is not saved.
    std::shared_ptr<const Region> unhinted{};
    /// What the analysis was before rare and kept sounds joined it. It is not saved.
    AnalysisPtr common{};

    const Tree& tree() const { return analysis->tree; }
    /// The area's samples, and half a window on each side over which its sound fades.
    SampleRange reach() const;
    /// From 1 inside the area to 0 beyond its reach.
    float fadeAt(Index sample) const;
    /// The analysis's frame nearest to a position in the recording.
    Index frameAt(double sample) const;
};

using RegionPtr = std::shared_ptr<const Region>;

/// Throws SettingsError, or Cancelled. If `earlier` is of the same recording and area, as much of
/// it is shared as the settings allow: all of it, if they are the same. Unless it shares the
/// components that the `kept` sounds are in, its last components are theirs.
RegionPtr analyseRegion(const RecordingPtr& recording, const Area& area, const Settings& settings,
                        const Progress& progress = {}, const RegionPtr& earlier = {},
                        std::span<const KeptSound> kept = {});

} // namespace stemma
