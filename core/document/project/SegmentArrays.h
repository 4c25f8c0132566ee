#pragma once

#include "core/io/files/Archive.h"
#include "core/io/files/Json.h"
#include "core/methods/points/Segments.h"

namespace stemma {

/// Adds the segments to the JSON and the arrays of the region with this number.
void saveSegments(const Segments& segments, std::size_t number, Json& region, Archive& archive);

/// Null if the region has none. Throws std::invalid_argument if they are damaged.
std::shared_ptr<const Segments> segmentsFrom(const Json& region, const Archive& archive,
                                             std::size_t number, const Bands& bands, Index frames);

} // namespace stemma
