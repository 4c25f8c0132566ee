#pragma once

#include "core/document/Excerpt.h"
#include "core/dsp/FrameGrid.h"
#include "core/methods/Components.h"

namespace stemma {

/// Carries what a project saved over to its recording as that is read today. They differ where
/// Stemma 1.0 or another FFmpeg put the same sound elsewhere: with no silence for a late start or a
/// gap, with a codec's padding, or as one track of several.
class Realignment {
public:
    /// The recording as the project knew it.
    struct Saved {
        Index length = 0;
        int channels = 0;
        Placement placement = {};
    };

    /// Today's decoder gives `extraSamples` more before the same sound.
    Realignment(RecordingPtr recording, Saved saved, Index extraSamples = 0);

    const RecordingPtr& recording() const { return m_recording; }
    Index savedLength() const { return m_saved.length; }

    Index moved(Index saved) const;
    /// What reached an end of the recording still does. Empty if its sound is now left out.
    SampleRange moved(SampleRange saved) const;
    Area moved(Area saved) const;

    /// The area's excerpt, with silence around it so that the saved frames lie on the same sound,
    /// from the area's start up to the next gap.
    Excerpt padded(const Excerpt& usual, Index savedStart, SampleRange savedExcerpt,
                   const FrameGrid& grid) const;
    /// With a row for each frame of that excerpt. It notes which saved frame each takes.
    Components moved(const Components& saved, Index savedOffset, const Excerpt& excerpt,
                     const FrameGrid& grid, std::vector<Index>& savedFrames) const;

private:
    /// None in silence that was not there.
    std::optional<Index> savedPlaceOf(Index sample) const;

    RecordingPtr m_recording;
    Saved m_saved;
    Placement m_placement;
    Index m_extraSamples;
};

} // namespace stemma
