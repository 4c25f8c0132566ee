#pragma once

#include "core/dsp/Tracks.h"
#include "core/io/audio/Area.h"

namespace stemma {

/// Whether the network of layers can make out what is in a box.
bool networkHears(const Recording& recording, const Area& box);

/// One track: the call in a box, without what else sounds there. It needs no analysis, and only the
/// sound near the box. Runs on all threads.
Tracks callAlone(const RecordingPtr& recording, const Area& box);

} // namespace stemma
