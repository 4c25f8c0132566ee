#pragma once

#include "core/io/files/OpenFile.h"
#include "core/io/metadata/Metadata.h"

// The tags of FLAC and Ogg files. Markers are chapters there: CHAPTER001=00:01:02.500, and
// CHAPTER001NAME=Dawn.
namespace stemma {

/// Its chapters count only if there are no markers yet.
void addVorbisComments(Metadata& metadata, std::string_view block, int rateHz);

/// The tags, time reference, layout and markers, in under 16 MB.
std::string vorbisCommentsOf(const Metadata& metadata, int rateHz, int channels);

/// Of an Ogg file with one stream, which is Vorbis.
Metadata oggVorbisMetadata(const OpenFile& file, int rateHz);

} // namespace stemma
