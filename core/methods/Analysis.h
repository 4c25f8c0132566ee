#pragma once

#include "core/methods/Methods.h"
#include "core/methods/tree/Tree.h"

namespace stemma {

/// All that is computed from a recording before the user edits anything.
struct Analysis {
    Settings settings;
    DecompositionPtr decomposition;
    Tree tree;
    /// The learned chance that two components share a source, as components x components.
    /// Empty in an analysis that was read from a project.
    Matrix affinities{};
    /// Estimated from the affinities, so the tree's settings do not change it.
    int likelySources = 1;

    const Recording& recording() const { return *decomposition->recording; }
    /// The affinities, which are computed again if they are not there.
    Matrix allAffinities(const Progress& progress) const
    {
        return affinities.rows() > 0 ? affinities : decomposition->affinities(progress);
    }
    const FrameGrid& grid() const { return decomposition->grid; }
    const Components& components() const { return decomposition->components; }
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// Runs on all threads. Throws SettingsError, or Cancelled. If `earlier` has the same recording
/// and would have the same components, they are shared and only the tree is built.
AnalysisPtr analyse(const RecordingPtr& recording, const Settings& settings,
                    const Progress& progress = {}, const AnalysisPtr& earlier = {});

/// The second half of analyse(): the tree and the likely count. Affinities are computed unless they
/// are given.
AnalysisPtr arrange(const DecompositionPtr& decomposition, const Settings& settings,
                    const Progress& progress = {}, Matrix affinities = {});

} // namespace stemma
