#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"

namespace stemma {

/// The most clusters of the normalised cut. Further sources are branches of them.
constexpr int mostClusters = 32;

/// The spectral method: the components are segments of that many clusters, or of a self-tuned
/// number. Runs on all threads. Throws SettingsError, Cancelled, or as embed() does.
DecompositionPtr segment(const RecordingPtr& recording, const Settings& all,
                         const Progress& progress);

} // namespace stemma
