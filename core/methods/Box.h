#pragma once

#include "core/methods/nmf/Nmf.h"

namespace stemma {

/// What the user says of a source's sound in a box of the spectrogram.
enum class HintKind {
    Mostly, ///< Nearly all of the sound there is the source's.
    Alone,  ///< All of it is.
    Silent, ///< None of it is.
    Exact   ///< All of it is, and this says nothing of any other place.
};

/// A hint on a region's own grid of frames and bands.
struct Box {
    int group = 0;
    HintKind kind = HintKind::Mostly;
    FrameRange frames;
    Range bands;
    /// The share of its power that the opposed groups get now, over what the hint allows them.
    float excess = 0;

    /// Whether the hint speaks against a group's sound.
    bool opposes(int other) const { return (other == group) == (kind == HintKind::Silent); }
};

/// The part of a point's sound that a mask would let through, given its share of the model.
inline float passedShare(float share)
{
    return share * share / (share * share + (1 - share) * (1 - share));
}

} // namespace stemma
