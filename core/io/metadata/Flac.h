#pragma once

#include "core/io/files/OpenFile.h"
#include "core/io/metadata/Wave.h"

// The metadata blocks of a FLAC file (RFC 9639). It keeps a WAV's chunks as `flac
// --keep-foreign-metadata` does, each in a block of the application "riff".
namespace stemma {

/// The id of a block that holds a picture.
inline constexpr std::string_view flacPicture = "\x06";

/// None if the file is not FLAC. With no mask among its comments, it has the layout that the format
/// gives its number of channels.
std::optional<Metadata> flacMetadata(const OpenFile& file, int rateHz, int channels);

/// All the blocks that follow the one of the stream's format.
std::string flacBlocksOf(const Metadata& metadata, const SoundShape& shape);

} // namespace stemma
