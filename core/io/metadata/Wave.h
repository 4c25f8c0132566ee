#pragma once

#include "core/io/metadata/Metadata.h"

#include <bit>

// All of a WAV but its samples. libsndfile's writer cannot be used for it: it invents a loudness
// and a layout, cuts or refuses long texts, and makes an unreadable file of a large chunk.

namespace stemma {

void addWaveChunks(Metadata& metadata, const std::vector<Chunk>& chunks, std::endian order);

/// The samples of a file to be written.
struct SoundShape {
    int rateHz = 0;
    int channels = 0;
    /// 32 means floats.
    int bits = 0;
    /// Samples per channel.
    Index length = 0;

    bool isFloat() const { return bits == 32; }
    Index frameBytes() const { return channels * bits / 8; }
};

/// The bytes on either side of the samples, a chunk at a time.
struct WaveEnvelope {
    /// Starts with the file's header, and ends with that of the data chunk.
    std::vector<std::string> before;
    /// Follows the data chunk's padding.
    std::vector<std::string> after;
};

/// The file is RF64 if the shape needs that. `writtenLength` is the length that it states, which is
/// at most the shape's, and does not change any size.
WaveEnvelope waveEnvelopeOf(const Metadata& metadata, const SoundShape& shape, Index writtenLength);

/// A cue chunk has their positions, and an adtl list their names and lengths.
std::vector<Marker> markersInCues(const std::vector<Chunk>& chunks, std::endian order);

/// The cue chunk and the list, or nothing if there are no markers.
std::vector<Chunk> cueChunksOf(const std::vector<Marker>& markers);

} // namespace stemma
