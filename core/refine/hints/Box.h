#pragma once

#include "core/document/Hint.h"
#include "core/methods/nmf/Nmf.h"

namespace stemma {

/// A hint on a region's own grid of frames and bands.
struct Box {
    int group = 0;
    Hint::Kind kind = Hint::Kind::Mostly;
    FrameRange frames;
    Range bands;
    /// The share of its power that the opposed groups get now, over what the hint allows them.
    float excess = 0;

    /// Whether the hint speaks against a group's sound.
    bool opposes(int other) const { return (other == group) == (kind == Hint::Kind::Silent); }
};

/// The part of a point's sound that a mask would let through, given its share of the model.
inline float passedShare(float share)
{
    return share * share / (share * share + (1 - share) * (1 - share));
}

} // namespace stemma
