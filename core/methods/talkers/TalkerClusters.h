#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// Who speaks in a recording.
struct TalkerClusters {
    /// voices x talkers, where the one who speaks most comes first. Each row sums to 1.
    Matrix chances;
    /// Whether they differ more than one talker does from moment to moment.
    bool areDistinct = false;
};

/// The share of the talk that is spoken under an unlike voice. One talker has about 0.01 of that,
/// and two who speak at once have 0.1 to 0.25.
float overlapOf(const Matrix& voiceprints, std::span<const float> levels);
constexpr float overlapAtOnce = 0.1F;

/// From the voiceprints of VoicePairs, and how loud each voice is. It gives from two talkers to
/// `most`, or just one if there is little doubt of that.
TalkerClusters clusterTalkers(const Matrix& voiceprints, std::span<const float> levels, int most,
                              double hopSeconds);

} // namespace stemma
