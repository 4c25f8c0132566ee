#pragma once

#include "core/document/Region.h"
#include "core/output/display/Viewport.h"

namespace stemma {

/// columns x rows of a picture: the owners of each pixel, in a region that has segments. A pixel
/// over several points goes by about the loudest of them, as its level does.
Table<Owners> ownersOfPixels(const Region& region, const Viewport& viewport, Range columns,
                             Range rows);

} // namespace stemma
