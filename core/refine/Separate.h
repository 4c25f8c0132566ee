#pragma once

#include "core/io/audio/AreaRequest.h"
#include "core/refine/sounds/FindSounds.h"

namespace stemma {

/// How to separate a recording, whichever it is.
struct Recipe {
    Settings settings = {};
    AreaRequest area = {};
    /// Each that is looked for gets a source of its name.
    std::vector<SavedSound> sounds = {};
};

/// The whole analysis, as a new document of one region. Runs on all threads. Throws SettingsError,
/// FileError if memory is short, or Cancelled.
Document separate(const RecordingPtr& recording, const Recipe& recipe = {},
                  const Progress& progress = {});

/// Its slow part, for one more region of a document: searchFor() if there are sounds, and otherwise
/// analyseRegion() with no findings. Either way, it has the `kept` sounds, which
/// pinnedBriefSounds() gives. withSearch() takes the result.
Search separateRegion(const RecordingPtr& recording, const Area& area, const Settings& settings,
                      const std::vector<SavedSound>& sounds, const Progress& progress = {},
                      const RegionPtr& earlier = {}, const std::vector<KeptSound>& kept = {});

} // namespace stemma
