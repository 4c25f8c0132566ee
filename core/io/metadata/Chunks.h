#pragma once

#include "core/io/files/OpenFile.h"
#include "core/io/metadata/Metadata.h"

#include <bit>

namespace stemma {

/// A file of chunks, as far as it can be read. libsndfile shows only some of them, up to some size,
/// and FFmpeg fewer still.
struct ChunkedFile {
    /// Wave includes RIFX, RF64 and W64.
    enum class Kind { None, Wave, Aiff, Caf };

    explicit ChunkedFile(const OpenFile& file);

    Kind kind = Kind::None;
    std::endian order = std::endian::little;
    /// All but the sound, and any of 16 MB or more.
    std::vector<Chunk> chunks;
    /// The bytes of the samples, as the header has it. They may reach past the end of the file.
    Range sound;
};

/// Those within a RIFF list.
std::vector<Chunk> riffChunksIn(std::string_view bytes, std::endian order);

/// With its header and padding.
std::string riffChunk(std::string_view id, std::string_view bytes);

} // namespace stemma
