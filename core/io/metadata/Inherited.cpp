#include "core/io/metadata/Inherited.h"

#include "core/io/metadata/Bext.h"
#include "core/io/metadata/FieldRecorders.h"
#include "core/io/metadata/Flac.h"
#include "core/io/metadata/Ixml.h"

#include <array>

namespace stemma {
namespace {

std::vector<Marker> markersOfPart(const std::vector<Marker>& markers, SampleRange part)
{
    std::vector<Marker> kept;
    for (const Marker& marker : markers) {
        const SampleRange inside =
            part.intersection({marker.position, marker.position + marker.length});
        if (!inside.empty() || part.contains(marker.position)) {
            kept.push_back(
                {marker.id, inside.begin - part.begin, inside.size(), marker.name, marker.note});
        }
    }
    return kept;
}

std::vector<Chunk> chunksOfPart(const std::vector<Chunk>& chunks, SampleRange part, int rateHz)
{
    // The time reference is written into bext later. The others state no time.
    constexpr std::array unchanged{"bext", "id3 ", "ID3 ", "inst", "DISP", "SMED"};
    std::vector<Chunk> kept;
    for (const Chunk& chunk : chunks) {
        if (chunk.id == "iXML") {
            kept.push_back({chunk.id, ixmlOfPart(chunk.bytes, part, rateHz)});
        } else if (chunk.id == "guan") {
            kept.push_back({chunk.id, guanoOfPart(chunk.bytes, part, rateHz)});
        } else if (chunk.id == "wamd") {
            kept.push_back({chunk.id, wamdOfPart(chunk.bytes, part, rateHz)});
        } else if (std::ranges::contains(unchanged, chunk.id)) {
            kept.push_back(chunk);
        }
    }
    return kept;
}

std::vector<Tag> tagsOfPart(std::vector<Tag> tags, SampleRange part, int rateHz)
{
    std::erase_if(tags, [](const Tag& tag) {
        constexpr std::array positions{"TIMECODE", "CUESHEET", "LOOPSTART", "LOOPEND",
                                       "LOOPLENGTH"};
        return std::ranges::any_of(positions, [&](const char* name) { return tag.is(name); });
    });
    for (Tag& tag : tags) {
        if (tag.is("COMMENT") || tag.is("DESCRIPTION")) {
            tag.text = commentOfPart(tag.text, part, rateHz);
        }
    }
    return tags;
}

} // namespace

Metadata inheritedMetadata(Metadata metadata, SampleRange part, Index length, int rateHz)
{
    for (Chunk& chunk : metadata.chunks) {
        // Zeros in bext would be read as 0 LUFS.
        chunk.bytes =
            chunk.id == "bext" ? withUnknownLoudness(chunk.bytes) : withoutLoudness(chunk);
    }
    if (part == SampleRange{0, length}) {
        return metadata;
    }
    if (metadata.timeReference) {
        *metadata.timeReference += part.begin;
    }
    metadata.markers = markersOfPart(metadata.markers, part);
    metadata.chunks = chunksOfPart(metadata.chunks, part, rateHz);
    metadata.tags = tagsOfPart(metadata.tags, part, rateHz);
    std::erase_if(metadata.id3Frames, [](const Chunk& frame) { return frame.id != "APIC"; });
    std::erase_if(metadata.flacBlocks, [](const Chunk& block) { return block.id != flacPicture; });
    return metadata;
}

std::string withoutLoudness(const Chunk& chunk)
{
    if (chunk.id == "bext" && statesLoudness(chunk.bytes)) {
        return withUnknownLoudness(chunk.bytes);
    }
    return chunk.id == "iXML" || chunk.id == "axml" ? withLoudnessBlanked(chunk.bytes)
                                                    : chunk.bytes;
}

} // namespace stemma
