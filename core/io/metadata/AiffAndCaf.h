#pragma once

#include "core/io/metadata/Metadata.h"

// Apple's formats, which are only read.
namespace stemma {

Metadata aiffMetadata(const std::vector<Chunk>& chunks);
Metadata cafMetadata(const std::vector<Chunk>& chunks);

} // namespace stemma
