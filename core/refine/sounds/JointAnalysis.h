#pragma once

#include "core/document/SavedSound.h"
#include "core/io/audio/Area.h"
#include "core/methods/Analysis.h"

namespace stemma {

/// A recording's analysis whose components were fitted to saved sounds too.
struct JointAnalysis {
    AnalysisPtr analysis;
    /// The components' spectra, in a saved sound's kind of bands whatever the settings.
    Matrix spectra;
    /// For each sound, its spectra in those bands, and each one's activations of the components.
    /// They have no rows if it lies outside the area's band.
    std::vector<Matrix> soundSpectra;
    std::vector<Matrix> soundActivations;
};

/// The recording holds only the area's band. A saved sound has no place between the channels, so
/// the analysis's settings have the channel cue off. Throws SettingsError, or Cancelled.
JointAnalysis analyseJointly(const std::vector<SavedSound>& sounds, const RecordingPtr& recording,
                             const Area& area, Settings settings, const Progress& progress = {});

} // namespace stemma
