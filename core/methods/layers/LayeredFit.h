#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/features/Signatures.h"
#include "core/methods/layers/Survey.h"

namespace stemma {

/// One scene's components, which were each fitted inside one of the network's layers.
struct LayeredFit {
    Scene scene; ///< Its magnitudes are relative to the recording's peak, and it has no leaves yet.
    Signatures signatures;
    double meanMagnitude = 0;
    double divergence = 0;
    double nmfSeconds = 0;
};

/// Fits one of the scenes. Runs on all threads. Throws FileError if memory is short, or Cancelled.
LayeredFit fitInLayers(const RecordingPtr& recording, const ComponentSettings& settings,
                       const Survey& survey, std::span<const FrameRange> scenes, Index scene,
                       const Progress& progress = {});

} // namespace stemma
