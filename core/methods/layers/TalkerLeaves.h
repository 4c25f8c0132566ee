#pragma once

#include "core/methods/layers/LayerShares.h"
#include "core/methods/layers/Leaves.h"
#include "core/methods/talkers/Talkers.h"

namespace stemma {

/// Where more than one person seems to speak, gives each their own part of the voice's components
/// and of its leaves, as a graft. The leaves get no more in number. `shares` are the layers', for
/// each frame. Runs on all threads. Throws Cancelled.
Talkers partTalkers(Leaves& leaves, const Recording& recording, const FrameGrid& grid,
                    const Table<ShareCode>& shares, const Progress& progress);

} // namespace stemma
