#include "core/io/metadata/FileMetadata.h"

#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Flac.h"
#include "core/io/metadata/Text.h"
#include "core/io/metadata/Wave.h"

#include <array>
#include <cmath>
#include <map>

namespace stemma {
namespace {

// Apple's formats, AIFF and CAF, are only read.
constexpr std::endian appleOrder = std::endian::big;

/// Core Audio's AudioChannelLayout. Its first labels and bits are WAV's speakers, in WAV's order.
void addLayout(Metadata& metadata, Fields fields)
{
    constexpr std::uint64_t byDescriptions = 0;
    constexpr std::uint64_t byBitmap = 1;
    constexpr std::uint64_t ambisonic = 107;
    constexpr int descriptionBytes = 20;
    const std::uint64_t layout = fields.number(2);
    const std::uint64_t bitmap = fields.skip(2).number(4);
    metadata.isAmbisonic = layout == ambisonic;
    // The named layouts whose order a mask can express: quadraphonic, MPEG's, ITU's and DVD's.
    const std::map<std::uint64_t, std::uint64_t> maskOfName{
        {byBitmap, bitmap}, {108, 0x33},  {113, 0x7},  {115, 0x107}, {117, 0x37},
        {121, 0x3F},        {125, 0x13F}, {126, 0xFF}, {131, 0x103}, {132, 0x33},
        {133, 0xB},         {134, 0x10B}, {135, 0x3B}, {136, 0xF},   {137, 0x10F}};
    std::vector<std::uint64_t> speakers;
    if (maskOfName.contains(layout)) {
        speakers.push_back(maskOfName.at(layout));
    }
    for (fields.skip(4); layout == byDescriptions && fields.has(descriptionBytes);
         fields.skip(descriptionBytes - 4)) {
        const std::uint64_t bit = fields.number(4) - 1;
        speakers.push_back(bit < 64 ? std::uint64_t{1} << bit : 0);
    }
    metadata.speakers = speakerMaskOf(speakers);
}

/// Recorders and editors put WAV's chunks into these formats as they are.
void addBorrowedChunks(Metadata& metadata, std::vector<Chunk> chunks)
{
    std::erase_if(chunks, [](const Chunk& chunk) {
        return !std::ranges::contains(std::array{"BEXT", "IXML", "GUAN", "WAMD", "ID3 "},
                                      inCapitals(chunk.id));
    });
    addWaveChunks(metadata, chunks, std::endian::little);
}

std::vector<Marker> aiffMarkers(Fields fields)
{
    std::vector<Marker> markers;
    for (const std::uint64_t count = fields.number(2); markers.size() < count && fields.has(7);) {
        Marker& marker = markers.emplace_back(fields.number(2));
        marker.position = static_cast<Index>(fields.number(4));
        const std::uint64_t size = fields.number(1);
        marker.name = asUtf8(Fields(fields.take(size)).text());
        fields.skip(1 - size % 2);
    }
    return markers;
}

void addAiffComments(Metadata& metadata, Fields fields)
{
    for (fields.skip(2); fields.has(8);) {
        const std::uint64_t size = fields.skip(6).number(2);
        metadata.addTag("COMMENT", fields.take(size));
        fields.skip(size % 2);
    }
}

void addCafTags(Metadata& metadata, Fields fields)
{
    const std::map<std::string_view, std::string_view> tagOfKey{{"comments", "COMMENT"},
                                                                {"recorded date", "DATE"},
                                                                {"year", "DATE"},
                                                                {"track number", "TRACKNUMBER"},
                                                                {"track", "TRACKNUMBER"}};
    for (fields.skip(4); fields.has(1);) {
        const std::string_view key = fields.text();
        metadata.addTag(tagOfKey.contains(key) ? tagOfKey.at(key) : key, fields.text());
    }
}

/// Their names lie in a chunk of strings.
std::vector<Marker> cafMarkers(const std::vector<Chunk>& chunks)
{
    constexpr int markerBytes = 28;
    constexpr int longestName = 1000;
    const auto fieldsOf = [&](std::string_view id) {
        const auto chunk = std::ranges::find(chunks, id, &Chunk::id);
        return Fields(chunk != chunks.end() ? chunk->bytes : std::string_view(), appleOrder);
    };
    const auto positionOf = [](std::string_view point) {
        const auto samples = std::bit_cast<double>(Fields(point, appleOrder).skip(4).number(8));
        return samples > 0 ? std::llround(std::min(samples, 1e15)) : 0;
    };
    std::map<std::uint64_t, std::string_view> nameOfId;
    Fields strings = fieldsOf("strg");
    const std::uint64_t count = strings.number(4);
    for (Fields entries(strings.take(count * 12), appleOrder); entries.has(12);) {
        const std::uint64_t id = entries.number(4);
        nameOfId[id] = Fields(strings.rest()).skip(entries.number(8)).rest().substr(0, longestName);
    }

    std::vector<Marker> markers;
    // From the first of these points to the last.
    const auto add = [&](std::string_view points) {
        if (points.size() >= markerBytes) {
            const Index begin = positionOf(points);
            const Index end = positionOf(points.substr(points.size() - markerBytes));
            const std::string_view name = nameOfId[Fields(points, appleOrder).skip(12).number(4)];
            markers.push_back({static_cast<std::uint32_t>(markers.size() + 1), begin,
                               std::max(end - begin, Index{0}), asUtf8(Fields(name).text())});
        }
    };
    for (Fields points = fieldsOf("mark").skip(8); points.has(markerBytes);) {
        add(points.take(markerBytes));
    }
    for (Fields regions = fieldsOf("regn").skip(8); regions.has(12);) {
        const std::uint64_t points = regions.skip(8).number(4);
        add(regions.take(points * markerBytes));
    }
    return markers;
}

Metadata aiffMetadata(const std::vector<Chunk>& chunks)
{
    const std::map<std::string_view, std::string_view> tagOfId{
        {"NAME", "TITLE"}, {"AUTH", "ARTIST"}, {"(c) ", "COPYRIGHT"}, {"ANNO", "COMMENT"}};
    Metadata metadata;
    std::vector<Marker> markers;
    for (const Chunk& chunk : chunks) {
        const Fields fields(chunk.bytes, appleOrder);
        if (tagOfId.contains(chunk.id)) {
            metadata.addTag(tagOfId.at(chunk.id), chunk.bytes);
        } else if (chunk.id == "COMT") {
            addAiffComments(metadata, fields);
        } else if (chunk.id == "MARK") {
            markers = aiffMarkers(fields);
        } else if (chunk.id == "CHAN") {
            addLayout(metadata, fields);
        }
    }
    addBorrowedChunks(metadata, chunks);
    metadata.markers = markers;
    return metadata;
}

Metadata cafMetadata(const std::vector<Chunk>& chunks)
{
    Metadata metadata;
    for (const Chunk& chunk : chunks) {
        if (chunk.id == "info") {
            addCafTags(metadata, Fields(chunk.bytes, appleOrder));
        } else if (chunk.id == "chan") {
            addLayout(metadata, Fields(chunk.bytes, appleOrder));
        }
    }
    addBorrowedChunks(metadata, chunks);
    metadata.markers = cafMarkers(chunks);
    return metadata;
}

} // namespace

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
