#pragma once

#include "core/io/audio/Recording.h"

namespace stemma {

/// A few samples at a recording's loudest point. They show where the sound has gone when another
/// FFmpeg trims a codec's delay differently.
struct Landmark {
    Index start = 0;
    int channel = 0;
    std::vector<float> samples;

    static Landmark of(const Recording& recording);

    /// How many samples after `expected` it lies; 0 if it is not near.
    Index offsetIn(const Recording& recording, Index expected) const;
};

} // namespace stemma
