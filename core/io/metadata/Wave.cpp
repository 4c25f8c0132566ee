#include "core/io/metadata/Wave.h"

#include "core/io/metadata/Bext.h"
#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Id3.h"
#include "core/io/metadata/Text.h"

#include <array>
#include <set>

namespace stemma {
namespace {

/// A WAV's INFO list has the usual tags, and an ID3 chunk any others.
struct InfoName {
    std::string_view id;
    std::string_view tag;
};

/// In either direction, the first that matches counts.
constexpr auto infoNames = std::to_array<InfoName>(
    {{"INAM", "TITLE"},        {"IART", "ARTIST"},      {"IPRD", "ALBUM"},
     {"ICRD", "DATE"},         {"IGNR", "GENRE"},       {"ICOP", "COPYRIGHT"},
     {"ICMT", "COMMENT"},      {"ICMT", "DESCRIPTION"}, {"ITRK", "TRACKNUMBER"},
     {"IPRT", "TRACKNUMBER"},  {"IENG", "ENGINEER"},    {"ITCH", "ENCODED_BY"},
     {"IKEY", "KEYWORDS"},     {"ISBJ", "SUBJECT"},     {"ISRC", "SOURCE"},
     {"ISRF", "SOURCEMEDIA"},  {"IMED", "MEDIUM"},      {"IARL", "ARCHIVAL_LOCATION"},
     {"ICMS", "COMMISSIONED"}, {"ILNG", "LANGUAGE"},    {"ISFT", "ENCODER"},
     {"ISMP", "TIMECODE"}});

/// Empty if the list has no place for it. An id that has no name above is its own name.
std::string infoIdOf(const Tag& tag)
{
    if (const auto* known = std::ranges::find(infoNames, inCapitals(tag.name), &InfoName::tag);
        known != infoNames.end()) {
        return std::string(known->id);
    }
    const bool isId = tag.name.size() == 4 && tag.name.starts_with('I') &&
                      std::ranges::all_of(tag.name, [](char c) { return c >= 'A' && c <= 'Z'; });
    return isId && !std::ranges::contains(infoNames, tag.name, &InfoName::id) ? tag.name : "";
}

/// `list` is what follows the word INFO.
void addInfoTags(Metadata& metadata, std::string_view list, std::endian order)
{
    for (const Chunk& item : riffChunksIn(list, order)) {
        const auto* known = std::ranges::find(infoNames, item.id, &InfoName::id);
        metadata.addTag(known != infoNames.end() ? known->tag : item.id, item.bytes);
    }
}

/// The list, and the ID3 chunk if the list cannot hold everything.
std::vector<Chunk> tagChunksOf(const Metadata& metadata)
{
    std::string list;
    std::set<std::string> ids;
    for (const Tag& tag : metadata.tags) {
        if (const std::string id = infoIdOf(tag); !id.empty() && ids.insert(id).second) {
            list += riffChunk(id, tag.text + '\0');
        }
    }
    std::vector<Chunk> chunks;
    if (!list.empty()) {
        chunks.push_back({"LIST", "INFO" + list});
    }
    if (ids.size() < metadata.tags.size() || !metadata.id3Frames.empty()) {
        chunks.push_back({"id3 ", id3Of(metadata)});
    }
    return chunks;
}

using namespace std::string_view_literals;

constexpr std::uint64_t extensible = 0xFFFE;
/// The GUID of an extensible header's encoding, after its first four bytes.
constexpr auto plainGuid = "\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71"sv;
constexpr auto ambisonicGuid = "\x21\x07\xD3\x11\x86\x44\xC8\xC1\xCA\x00\x00\x00"sv;

/// Padding, sizes, and what was computed from the samples: peaks, checksums, and editors'
/// overviews.
bool isFormatChunk(std::string_view id)
{
    constexpr std::array ids{"data", "fact", "ds64", "JUNK", "junk", "PAD ", "FLLR", "filr", "PEAK",
                             "levl", "MD5 ", "mext", "qlty", "minf", "elm1", "elmo", "ovwf", "DGDA",
                             "regn", "umid", "AFAn", "AFmd", "ResU", "LGWV", "RIFF", "RF64"};
    return std::ranges::contains(ids, id);
}

void addLayout(Metadata& metadata, std::string_view format, std::endian order)
{
    Fields fields(format, order);
    if (fields.number(2) == extensible) {
        metadata.speakers = speakerMaskOf({fields.skip(18).number(4)});
        metadata.isAmbisonic = fields.skip(4).take(ambisonicGuid.size()) == ambisonicGuid;
    }
}

std::string formatChunk(const Metadata& metadata, const SoundShape& shape)
{
    const std::uint64_t encoding = shape.isFloat() ? 3 : 1;
    const bool hasLayout = metadata.hasLayout(shape.channels);
    std::string bytes = littleEndian(hasLayout ? extensible : encoding, 2) +
                        littleEndian(shape.channels, 2) + littleEndian(shape.rateHz, 4) +
                        littleEndian(shape.rateHz * shape.frameBytes(), 4) +
                        littleEndian(shape.frameBytes(), 2) + littleEndian(shape.bits, 2);
    if (hasLayout) {
        bytes += littleEndian(22, 2) + littleEndian(shape.bits, 2) +
                 littleEndian(metadata.speakers, 4) + littleEndian(encoding, 4);
        bytes += metadata.isAmbisonic ? ambisonicGuid : plainGuid;
    } else if (shape.isFloat()) {
        bytes += littleEndian(0, 2);
    }
    return riffChunk("fmt ", bytes);
}

std::vector<Chunk> chunksOf(const Metadata& metadata)
{
    std::vector<Chunk> chunks = metadata.chunks;
    if (metadata.timeReference) {
        auto bext = std::ranges::find(chunks, "bext", &Chunk::id);
        bext = bext != chunks.end() ? bext : chunks.insert(chunks.begin(), {"bext", ""});
        bext->bytes = withTimeReference(bext->bytes, *metadata.timeReference);
    }
    chunks.append_range(cueChunksOf(metadata.markers));
    chunks.append_range(tagChunksOf(metadata));
    return chunks;
}

} // namespace

void addWaveChunks(Metadata& metadata, const std::vector<Chunk>& chunks, std::endian order)
{
    std::vector<const Chunk*> id3Chunks;
    for (const Chunk& chunk : chunks) {
        const std::string capitals = inCapitals(chunk.id);
        const std::string_view bytes = chunk.bytes;
        if (chunk.id == "fmt ") {
            addLayout(metadata, bytes, order);
        } else if (chunk.id == "bext" && !metadata.timeReference) {
            metadata.chunks.push_back({chunk.id, littleEndianBext(chunk.bytes, order)});
            metadata.timeReference = timeReferenceIn(metadata.chunks.back().bytes);
        } else if (capitals == "LIST" && bytes.starts_with("INFO")) {
            addInfoTags(metadata, bytes.substr(4), order);
        } else if (capitals == "ID3 ") {
            id3Chunks.push_back(&chunk);
        } else if (capitals != "LIST" && chunk.id != "cue " && chunk.id != "bext" &&
                   !isFormatChunk(chunk.id)) {
            metadata.chunks.push_back(chunk);
        }
    }
    // After the INFO list, which it may repeat.
    if (!id3Chunks.empty() && !addId3(metadata, id3Chunks.back()->bytes)) {
        metadata.chunks.push_back(*id3Chunks.back());
    }
    metadata.markers = markersInCues(chunks, order);
}

WaveEnvelope waveEnvelopeOf(const Metadata& metadata, const SoundShape& shape, Index writtenLength)
{
    constexpr Index largestSize = 0xFFFFFFFF;
    // libsndfile, and so many programs, cannot find the sound behind a much larger header.
    constexpr Index largestHeaderBytes = 32'000;
    WaveEnvelope envelope{{formatChunk(metadata, shape)}, {}};
    if (shape.isFloat()) {
        envelope.before.push_back(
            riffChunk("fact", littleEndian(std::min(writtenLength, largestSize), 4)));
    }
    Index headerBytes = 0;
    for (const Chunk& chunk : chunksOf(metadata)) {
        std::string bytes = riffChunk(chunk.id, chunk.bytes);
        const bool fits = headerBytes + std::ssize(bytes) <= largestHeaderBytes;
        headerBytes += fits ? std::ssize(bytes) : 0;
        (fits ? envelope.before : envelope.after).push_back(std::move(bytes));
    }

    const auto addSize = [](Index total, const std::string& bytes) {
        return total + std::ssize(bytes);
    };
    // The word WAVE and the data chunk's header count too.
    const Index otherBytes = std::ranges::fold_left(
        envelope.after, std::ranges::fold_left(envelope.before, Index{12}, addSize), addSize);
    const Index dataBytes = writtenLength * shape.frameBytes();
    const Index fileBytes = otherBytes + dataBytes + dataBytes % 2;
    const bool isRf64 = otherBytes + shape.length * shape.frameBytes() >= largestSize;
    std::vector<std::string> start{"RIFF" + littleEndian(fileBytes, 4) + "WAVE"};
    if (isRf64) {
        constexpr Index ds64Bytes = 36;
        start = {"RF64" + littleEndian(largestSize, 4) + "WAVE",
                 riffChunk("ds64", littleEndian(fileBytes + ds64Bytes, 8) +
                                       littleEndian(dataBytes, 8) + littleEndian(writtenLength, 8) +
                                       littleEndian(0, 4))};
    }
    envelope.before.insert_range(envelope.before.begin(), start);
    envelope.before.push_back("data" + littleEndian(isRf64 ? largestSize : dataBytes, 4));
    return envelope;
}

} // namespace stemma
