#pragma once

#include "core/audio/Recording.h"
#include "core/nmf/Components.h"
#include "core/pipeline/Settings.h"
#include "core/tree/Tree.h"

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

/// All that is computed from a recording before the user edits anything.
struct Analysis {
    Settings settings;
    std::shared_ptr<const Decomposition> decomposition;
    Tree tree;

    const Recording& recording() const { return *decomposition->recording; }
    const FrameGrid& grid() const { return decomposition->grid; }
    const Components& components() const { return decomposition->components; }
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// Runs on all threads. Throws SettingsError, or Cancelled. If `earlier` has the same recording
/// and component settings, its components are shared and only the tree is built.
AnalysisPtr analyse(const RecordingPtr& recording, const Settings& settings,
                    const Progress& progress = {}, const AnalysisPtr& earlier = {});

} // namespace stemma
