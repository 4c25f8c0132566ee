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

/// From the voiceprints of VoicePairs, and how loud each voice is. It gives from two talkers to
/// `most`, or just one if there is little doubt of that.
TalkerClusters clusterTalkers(const Matrix& voiceprints, std::span<const float> levels, int most,
                              double hopSeconds);

} // namespace stemma
