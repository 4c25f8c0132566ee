#pragma once

#include "ui/plots/Plot.h"
#include "ui/session/Workspace.h"

namespace stemma {

/// A box round each event in view, in its source's colour, with its score where there is room.
void paintEvents(QPainter& painter, const Plot& spectrogram, const Workspace& workspace);

} // namespace stemma
