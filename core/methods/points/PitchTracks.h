#pragma once

#include "core/base/Progress.h"
#include "core/methods/learned/Network.h"
#include "core/methods/points/PitchFeatures.h"

namespace stemma {

struct Pitch {
    /// Above PitchFeatures::lowestHz.
    float octaves;
    /// That some source has this pitch.
    float chance;

    float hz() const { return PitchFeatures::hzOf(octaves * PitchFeatures::perOctave); }
};

/// A pitch that goes on without a break, such as a syllable or a short note.
struct PitchTrack {
    Index firstFrame = 0;
    std::vector<Pitch> pitches;

    FrameRange frames() const { return {firstFrame, firstFrame + std::ssize(pitches)}; }
    /// Held to the track's ends.
    Pitch at(Index frame) const;
    /// In octaves a frame.
    float slopeAt(Index frame) const;
    /// Weighted by the chances.
    float meanOctaves() const;
    float meanChance() const;
    /// The mean size of the slope, which tells a voice from most instruments.
    float wobble() const;
};

/// frames x candidates: the chance that some source has that pitch. Runs on all threads.
Matrix pitchChances(const Recording& recording, const Points& points, const Network& network,
                    const Progress& progress = {});

/// Follows the peaks of those chances. Several tracks may sound at once.
std::vector<PitchTrack> pitchTracksOf(const Matrix& chances);

} // namespace stemma
