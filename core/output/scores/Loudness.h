#pragma once

#include "core/dsp/Tracks.h"

#include <optional>

namespace stemma {

/// The integrated loudness of the first track in LUFS, by ITU-R BS.1770. Six channels are taken for
/// 5.1, and any other number count alike. Minus infinity for silence, and none at a rate that it is
/// not defined for. Runs on all threads. Throws Cancelled.
std::optional<double> loudnessOf(const Tracks& tracks, const Progress& progress = {});

} // namespace stemma
