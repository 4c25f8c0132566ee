#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"
#include "core/methods/layers/Cells.h"

#include <functional>

namespace stemma {

/// What the network makes of one of its time steps.
struct HeardStep {
    Index step;
    /// For each band, relative to the recording's peak.
    std::span<const float> powers;
    /// For each band, each of the step's two frames and each kind. Their softmax gives the shares.
    std::span<const float> logits;
    /// For each band. They are yet to be scaled to unit length.
    std::span<const float> fingerprints;

    std::array<float, kindCount> shares(Index band, Index frame) const;
};

/// Runs the network of layers and fingerprints through a recording. `take` gets every step once, on
/// any thread and several at a time. The number of threads changes no bit. Throws Cancelled.
void hear(const Recording& recording, const std::function<void(const HeardStep&)>& take,
          const Progress& progress = {});

} // namespace stemma
