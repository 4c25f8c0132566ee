#pragma once

#include "core/base/Range.h"

#include <span>
#include <vector>

namespace stemma {

/// The peak and energy of short stretches of a recording, for drawing it without reading it.
class Overview {
public:
    struct Level {
        float peak = 0;
        double energy = 0; ///< The sum of squares over all channels.
    };

    void append(std::span<const float> interleaved, int channels);

    /// Energy is shared out where the range cuts through a stretch.
    Level over(SampleRange range) const;

private:
    static constexpr Index stretchSamples = 256;

    std::vector<Level> m_stretches;
    Index m_length = 0;
};

} // namespace stemma
