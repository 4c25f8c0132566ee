#include "core/io/metadata/FileMetadata.h"

#include "core/io/metadata/AiffAndCaf.h"
#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Flac.h"

namespace stemma {

std::optional<Metadata> readMetadata(const OpenFile& file, int rateHz, int channels)
{
    const ChunkedFile chunked(file);
    switch (chunked.kind) {
    case ChunkedFile::Kind::Wave: {
        Metadata metadata;
        addWaveChunks(metadata, chunked.chunks, chunked.order);
        return metadata;
    }
    case ChunkedFile::Kind::Aiff:
        return aiffMetadata(chunked.chunks);
    case ChunkedFile::Kind::Caf:
        return cafMetadata(chunked.chunks);
    default:
        return flacMetadata(file, rateHz, channels);
    }
}

} // namespace stemma
