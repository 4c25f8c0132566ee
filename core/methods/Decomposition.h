#pragma once

#include "core/io/audio/Recording.h"
#include "core/methods/Components.h"
#include "core/methods/Settings.h"

namespace stemma {

/// A recording taken into components.
struct Decomposition {
    RecordingPtr recording;
    FrameGrid grid;
    Components components;
    /// The KL cost of the final factors, on magnitudes scaled to a mean of 1.
    double divergence = 0;
    double nmfSeconds = 0;
};

/// Runs on all threads. Throws SettingsError, or Cancelled.
Decomposition decompose(const RecordingPtr& recording, const ComponentSettings& settings,
                        const Progress& progress = {});

struct JointFit {
    Decomposition decomposition;
    Matrix exampleActivations; ///< The examples' rows x components.
};

/// Fits further rows along with the spectrogram, so that components form for the sounds in them.
/// They are in the settings' bands, as shares of the whole spectrogram's sum.
JointFit decomposeWithExamples(const RecordingPtr& recording, const ComponentSettings& settings,
                               const Matrix& examples, const Progress& progress = {});

} // namespace stemma
