#pragma once

#include "core/methods/points/Points.h"

#include <array>

namespace stemma {

/// Describes how well each candidate pitch's harmonics stand out in a frame, under a long window
/// that parts close voices and a short one that follows a glide.
class PitchFeatures {
public:
    static constexpr float lowestHz = 55;
    static constexpr Index perOctave = 48;
    static constexpr Index candidates = 4 * perOctave;

    /// A candidate may have a fraction.
    static float hzOf(float candidate);

    PitchFeatures(const Recording& recording, const Points& points);

    /// candidates x features. It may be called from any number of threads.
    Matrix at(Index frame) const;

private:
    struct View {
        float binsPerHz;
        Matrix levels;
        /// The levels less those around them.
        Matrix contrasts;
        /// frames x candidates: the contrast on the harmonics less that between them.
        Matrix combs;
    };

    static View viewOf(const Recording& recording, const Points& points, double windowSeconds);

    std::array<View, 2> m_views;
    Index m_step;
};

} // namespace stemma
