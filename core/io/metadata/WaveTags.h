#pragma once

#include "core/io/metadata/Metadata.h"

#include <bit>

// Tags in a WAV: its INFO list has the usual ones, and an ID3 chunk any others.
namespace stemma {

/// `list` is what follows the word INFO.
void addInfoTags(Metadata& metadata, std::string_view list, std::endian order);

/// The list, and the ID3 chunk if the list cannot hold everything.
std::vector<Chunk> tagChunksOf(const Metadata& metadata);

} // namespace stemma
