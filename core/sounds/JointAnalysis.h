#pragma once

#include "core/sounds/SavedSound.h"

namespace stemma {

/// A recording's analysis whose components were fitted to saved sounds too.
struct JointAnalysis {
    AnalysisPtr analysis;
    /// For each sound, its spectra x components. It has no rows if it lies outside the band.
    std::vector<Matrix> soundActivations;

    /// The components' spectra, in the same bands whatever the settings.
    Matrix spectraInBands() const;
};

/// The recording holds only the area's band. A saved sound has no place between the channels, so
/// the analysis's settings have the channel cue off. Throws SettingsError, or Cancelled.
JointAnalysis analyseJointly(const std::vector<SavedSound>& sounds, const RecordingPtr& recording,
                             const Area& area, Settings settings, const Progress& progress = {});

} // namespace stemma
