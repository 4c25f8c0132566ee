#pragma once

#include "core/io/metadata/Metadata.h"

// What stays true of sound that is made from a recording.
namespace stemma {

/// For a stem, clip or copy of `part` of a recording that is `length` samples long. It states no
/// loudness. Times and positions move with the part, and what may state them in an unknown way
/// goes only with the whole.
Metadata inheritedMetadata(Metadata metadata, SampleRange part, Index length, int rateHz);

/// The bytes of a chunk, of the same size, less any loudness that was measured.
std::string withoutLoudness(const Chunk& chunk);

} // namespace stemma
