#pragma once

#include "core/document/Document.h"

namespace stemma {

/// What pinned sources hold in a long area that sounds too briefly for another analysis to be sure
/// of finding it. It reads all activations of the regions that the area overlaps.
std::vector<KeptSound> pinnedBriefSounds(const Document& document, const Area& area);

} // namespace stemma
