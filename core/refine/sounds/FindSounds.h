#pragma once

#include "core/document/Region.h"

namespace stemma {

/// Where a saved sound is.
struct Finding {
    std::string name;
    /// Ascending, and in no other finding. None if the sound is absent.
    std::vector<NodeId> leaves;
};

/// The area within the band that holds all of the sounds' bands, if that leaves any of it.
Area narrowedFor(const std::vector<SavedSound>& sounds, const Area& area);

/// Analyses an area's excerpt, with components for the sounds and for all else. Its settings have
/// the channel cue off. There is a finding for each name, in order: sounds that share a name are
/// forms of one sound. Runs on all threads. Throws SettingsError, or Cancelled.
std::pair<AnalysisPtr, std::vector<Finding>> findSounds(const std::vector<SavedSound>& sounds,
                                                        const RecordingPtr& excerpt,
                                                        const Area& area, const Settings& settings,
                                                        const Progress& progress = {});

} // namespace stemma
