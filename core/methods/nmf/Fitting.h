#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"

namespace stemma {

/// Runs on all threads. Throws SettingsError, or Cancelled.
Fit decompose(const RecordingPtr& recording, const ComponentSettings& settings,
              const Progress& progress = {});

/// With the masks that the settings ask for, and the newest weights.
DecompositionPtr withMasks(Fit fit, const Settings& settings);

struct JointFit {
    Fit fit;
    Matrix exampleActivations; ///< The examples' rows x components.
};

/// Fits further rows along with the spectrogram, so that components form for the sounds in them.
/// They are in the settings' bands, as shares of the whole spectrogram's sum.
JointFit decomposeWithExamples(const RecordingPtr& recording, const ComponentSettings& settings,
                               const Matrix& examples, const Progress& progress = {});

} // namespace stemma
