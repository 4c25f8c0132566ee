#include "core/io/metadata/Chunks.h"

#include "core/io/metadata/Fields.h"

#include <array>
#include <cctype>
#include <functional>

namespace stemma {
namespace {

using Kind = ChunkedFile::Kind;
using Read = std::function<std::string(Range bytes)>;

/// How one format lays out its chunks.
struct Framing {
    std::string_view magic;
    Kind kind;
    std::endian order;
    Index firstOffset = 12;
    int idBytes = 4;
    int sizeBytes = 4;
    Index alignment = 2;
    /// What a chunk's size counts of its own header.
    Index countedHeaderBytes = 0;
};

constexpr std::array framings{
    Framing{"RIFF", Kind::Wave, std::endian::little},
    Framing{"RF64", Kind::Wave, std::endian::little},
    Framing{"BW64", Kind::Wave, std::endian::little},
    Framing{"RIFX", Kind::Wave, std::endian::big},
    Framing{"riff", Kind::Wave, std::endian::little, 40, 16, 8, 8, 24},
    Framing{"FORM", Kind::Aiff, std::endian::big},
    Framing{"caff", Kind::Caf, std::endian::big, 8, 4, 8, 1},
};

struct Place {
    std::string id;
    Range bytes;
};

/// Of the chunk after one that ends at `end`.
Index nextOffset(const Read& read, const Framing& framing, Index end, Index size)
{
    const Index padding = (framing.alignment - size % framing.alignment) % framing.alignment;
    // Many programs leave out the padding after a chunk of an odd size.
    const bool isUnpadded = framing.alignment == 2 && padding == 1 &&
                            std::isalpha(static_cast<unsigned char>(read({end, end + 1})[0])) != 0;
    return isUnpadded ? end : end + padding;
}

/// Stops at the first thing that is no chunk. The last may be cut short.
std::vector<Place> placesOf(const Read& read, const Framing& framing, Index totalBytes)
{
    constexpr std::uint64_t sizeInDs64 = 0xFFFFFFFF;
    constexpr std::uint64_t largestSize = std::uint64_t{1} << 60;
    constexpr std::size_t mostChunks = 1 << 20;
    const Index headerBytes = framing.idBytes + framing.sizeBytes;
    std::uint64_t largeSoundBytes = sizeInDs64;
    std::vector<Place> places;
    for (Index offset = framing.firstOffset;
         offset + headerBytes <= totalBytes && places.size() < mostChunks;) {
        const Index begin = offset + headerBytes;
        const std::string header = read({offset, begin});
        Fields fields(header, framing.order);
        // W64's ids are GUIDs, of which those that WAV has too start with WAV's letters.
        const std::string id(fields.take(framing.idBytes).substr(0, 4));
        const std::uint64_t stated = fields.number(framing.sizeBytes);
        const bool isNamed = std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
        const Index size =
            static_cast<Index>(std::min(
                id == "data" && stated == sizeInDs64 ? largeSoundBytes : stated, largestSize)) -
            framing.countedHeaderBytes;
        if (size < 0 || (!isNamed && framing.idBytes == 4)) {
            break;
        }
        if (id == "ds64") {
            largeSoundBytes = Fields(read({begin, begin + 16})).skip(8).number(8);
        }
        if (isNamed) {
            places.push_back({id, {begin, begin + size}});
        }
        offset =
            begin + size < totalBytes ? nextOffset(read, framing, begin + size, size) : totalBytes;
    }
    return places;
}

/// AIFF and CAF start the sound's chunk with some fields of their own.
Index bytesBeforeSound(const OpenFile& file, Kind kind, Index offset)
{
    if (kind == Kind::Aiff) {
        return 8 + static_cast<Index>(
                       Fields(file.read({offset, offset + 4}), std::endian::big).number(4));
    }
    return kind == Kind::Caf ? 4 : 0;
}

} // namespace

ChunkedFile::ChunkedFile(const OpenFile& file)
{
    const auto* framing = std::ranges::find(framings, file.read({0, 4}), &Framing::magic);
    // An AVI is a RIFF file too.
    if (framing == framings.end() || file.read({8, 12}) == "AVI ") {
        return;
    }
    kind = framing->kind;
    order = framing->order;
    constexpr Index largestChunkBytes = 16'000'000;
    Index room = 4 * largestChunkBytes;
    const Index totalBytes = file.size();
    const Read read = [&](Range bytes) { return file.read(bytes); };
    for (const auto& [id, bytes] : placesOf(read, *framing, totalBytes)) {
        if (id == "data" || id == "SSND") {
            sound = {bytes.begin + bytesBeforeSound(file, kind, bytes.begin), bytes.end};
        } else if (bytes.end <= totalBytes && bytes.size() < std::min(room, largestChunkBytes)) {
            chunks.push_back({id, read(bytes), bytes.begin});
            room -= bytes.size();
        }
    }
}

std::vector<Chunk> riffChunksIn(std::string_view bytes, std::endian order)
{
    const Read read = [&](Range part) {
        return std::string(bytes.substr(part.begin, part.size()));
    };
    std::vector<Chunk> chunks;
    for (const auto& [id, part] : placesOf(read, {"", Kind::Wave, order, 0}, std::ssize(bytes))) {
        chunks.push_back({id, read(part), part.begin});
    }
    return chunks;
}

std::string riffChunk(std::string_view id, std::string_view bytes)
{
    return std::string(id)
        .append(littleEndian(bytes.size(), 4))
        .append(bytes)
        .append(bytes.size() % 2, 0);
}

} // namespace stemma
