#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// The network of talkers reads so many of the lowest bands of this resolution, which reach to
/// about 6.5 kHz.
constexpr Index talkBands = 208;
constexpr int talkResolution = 96;

/// Each frame of talk as two voices. Which comes first says nothing of whose it is, and one is
/// silent unless two people speak.
struct VoicePairs {
    Matrix firstShares; ///< frames x talkBands
    /// For each frame and within it each voice, a unit vector that is alike for one talker.
    Matrix voiceprints;
};

/// From magnitudes at any level, as frames x talkBands, under a window of about 64 ms with a hop
/// of a third.
VoicePairs voicePairsOf(const Matrix& magnitudes);

} // namespace stemma
