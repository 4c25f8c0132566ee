#pragma once

#include "core/io/files/OpenFile.h"
#include "core/io/metadata/Metadata.h"

namespace stemma {

/// Of a WAV, RF64, W64, AIFF, CAF or FLAC file, and none for any other. What is damaged is left
/// out. Throws FileError only if the file cannot be read.
std::optional<Metadata> readMetadata(const OpenFile& file, int rateHz, int channels);

} // namespace stemma
