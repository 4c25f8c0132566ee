#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"
#include "core/methods/layers/LayerShares.h"

namespace stemma {

/// Components that were each fitted inside one of the network's layers.
struct LayeredFit {
    Fit fit;
    Table<ShareCode> shares; ///< frames x the network's bands
    Signatures signatures;
};

/// Runs on all threads. Throws SettingsError, FileError if memory is short, or Cancelled.
LayeredFit fitInLayers(const RecordingPtr& recording, const ComponentSettings& settings,
                       const Progress& progress = {});

} // namespace stemma
