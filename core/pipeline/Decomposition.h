#pragma once

#include "core/audio/Recording.h"
#include "core/nmf/Components.h"
#include "core/pipeline/Settings.h"

namespace stemma {

/// A recording taken into components.
struct Decomposition {
    RecordingPtr recording;
    FrameGrid grid;
    Components components;
    /// The KL cost of the final factors, on compressed magnitudes scaled to a mean of 1.
    double divergence = 0;
    double nmfSeconds = 0;
};

/// Runs on all threads. Throws SettingsError, or Cancelled.
Decomposition decompose(const RecordingPtr& recording, const ComponentSettings& settings,
                        const Progress& progress = {});

} // namespace stemma
