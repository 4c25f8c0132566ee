#pragma once

#include "core/document/Step.h"
#include "core/refine/kept/KeptSounds.h"

namespace stemma {

/// What pinned sources hold in a long area that sounds too briefly for another analysis to be sure
/// of finding it. It reads all activations of the step.
std::vector<KeptSound> pinnedBriefSounds(const Step& step, const Area& area);

} // namespace stemma
