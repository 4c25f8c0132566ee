#pragma once

#include "core/dsp/Magnitudes.h"
#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"

namespace stemma {

/// Runs on all threads. Throws SettingsError, or Cancelled.
Fit decompose(const RecordingPtr& recording, const ComponentSettings& settings,
              const Progress& progress = {});

/// Throws FileError if decompose() would, for want of memory.
void requireMemoryToFit(const RecordingPtr& recording, const ComponentSettings& settings);

/// What a row of the fitted spectrogram holds.
RowLayout layoutToFit(const Recording& recording, const ComponentSettings& settings);

/// Some frames of the spectrogram, or a share of each of their cells.
struct PartOfSound {
    std::span<const float> levels; ///< For each frame. Bases are learned where it is loud.
    std::function<Matrix(std::span<const Index> frames)> read;
};

/// Fits just that part. Its magnitudes were divided by their mean, which is the second result.
std::pair<Fit, float> decomposePart(const RecordingPtr& recording,
                                    const ComponentSettings& settings, const PartOfSound& part,
                                    const Progress& progress);

/// With the masks that the settings ask for, and the newest weights.
DecompositionPtr withMasks(Fit fit, const Settings& settings);

} // namespace stemma
