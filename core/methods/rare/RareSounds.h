#pragma once

#include "core/methods/Analysis.h"

namespace stemma {

/// Components that were learned from all of a long recording miss what sounds only for a moment.
/// This finds such moments, and gives each sound components and a branch of its own, so the count
/// grows with what the recording holds. A branch joins the cluster that held its sound before,
/// below the likely sources, which therefore stay as they were. It passes over the samples of
/// which `isTaken` holds. Runs on all threads. Throws Cancelled.
AnalysisPtr withRareSounds(const AnalysisPtr& analysis, const Progress& progress = {},
                           const std::function<bool(SampleRange)>& isTaken = {});

/// The most moments that withRareSounds() looks at; 0 for a short recording.
Index rareSoundsToTry(const Recording& recording, const Settings& settings);

} // namespace stemma
