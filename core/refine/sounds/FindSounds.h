#pragma once

#include "core/document/Document.h"
#include "core/refine/sounds/SavedSound.h"

namespace stemma {

/// A region, and where in it some saved sounds are.
struct Search {
    struct Finding {
        std::string name;
        /// The region's own, ascending, and in no other finding. None if the sound is absent.
        std::vector<int> components;
    };

    RegionPtr region;
    /// One for each name, in the order of the sounds.
    std::vector<Finding> findings;
    /// As Document::withRegion() takes them.
    std::vector<KeptSound> kept{};
};

/// Analyses an area as analyseRegion() does, with components for the sounds and for all else.
/// The region is no wider than the band that holds all of the sounds' bands, and its settings have
/// the channel cue off. Sounds that share a name are forms of one sound.
/// Runs on all threads. Throws SettingsError, or Cancelled.
Search searchFor(const std::vector<SavedSound>& sounds, const RecordingPtr& recording,
                 const Area& area, const Settings& settings, const Progress& progress = {});

/// Adds the region as Document::withRegion() does, and pins each finding to the source that has its
/// name, or to a new one. Beyond its kept sounds, that source holds no other part of the region,
/// and so may be empty.
[[nodiscard]] Document withSearch(const Document& document, const Search& search);

} // namespace stemma
