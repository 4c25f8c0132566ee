#pragma once

#include "core/base/Progress.h"
#include "core/methods/hum/Cycles.h"

namespace stemma::hum {

/// Follows the mains near this frequency, and gives the steady part of each harmonic that stands
/// out. Runs on all threads. Throws FileError if memory is short, or Cancelled.
std::pair<MainsPhase, Harmonics> track(const Recording& recording, double mainsHz,
                                       const Progress& progress);

} // namespace stemma::hum
