#pragma once

#include "core/io/metadata/Metadata.h"

#include <bit>

// Markers in a WAV: a cue chunk has their positions, and an adtl list their names and lengths.
namespace stemma {

std::vector<Marker> markersInCues(const std::vector<Chunk>& chunks, std::endian order);

/// The cue chunk and the list, or nothing if there are no markers.
std::vector<Chunk> cueChunksOf(const std::vector<Marker>& markers);

} // namespace stemma
