#include "core/io/metadata/Inherited.h"

#include "core/io/metadata/Bext.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Flac.h"
#include "core/io/metadata/Ixml.h"
#include "core/io/metadata/Stamps.h"
#include "core/io/metadata/Text.h"

#include <array>
#include <chrono>
#include <format>
#include <ranges>

namespace stemma {
namespace {

// Wildlife recorders stamp a file with the date and time of its start. These give the stamps of a
// part of it, in real time if the file is time-expanded. What cannot be read stays as it is.

/// Of a stamp as in ISO 8601. Its time zone stays. Unless it may grow, it is rounded down to the
/// digits that it has.
std::string laterBy(std::string text, std::chrono::microseconds delay, bool mayGrow)
{
    const auto stamp = isoStampAtStartOf(text);
    if (!stamp) {
        return text;
    }
    std::string later = std::format("{0:%F}{1}{0:%T}", stamp->time + delay, text[stampDateSize]);
    const bool isWholeSecond = later.ends_with(".000000");
    if (!mayGrow || isWholeSecond) {
        later.resize(stamp->size, '0');
    }
    return text.replace(0, stamp->size, later);
}

void setGuanoValue(std::string& guano, std::string_view key, const std::string& value)
{
    if (const std::string_view old = guanoValue(guano, key); !old.empty()) {
        guano.replace(old.data() - guano.data(), old.size(), value);
    }
}

/// Also the length.
std::string guanoOfPart(std::string guano, SampleRange part, int rateHz)
{
    const double realHz = static_cast<double>(rateHz) * guanoExpansion(guano, rateHz);
    setGuanoValue(
        guano, "Timestamp",
        laterBy(std::string(guanoValue(guano, "Timestamp")), durationOf(part.begin, realHz), true));
    setGuanoValue(guano, "Length",
                  std::format("{:.6f}", static_cast<double>(part.size()) / realHz));
    // Readers of GUANO expect an even size, with no padding after it.
    return guano.append(guano.size() % 2, ' ');
}

/// Wildlife Acoustics' chunk.
std::string wamdOfPart(std::string wamd, SampleRange part, int rateHz)
{
    const double realHz = static_cast<double>(rateHz) * wamdExpansion(wamd);
    if (const std::string_view stamp = wamdValue(wamd, WamdField::Timestamp); !stamp.empty()) {
        // Readers tell the stamp's form by its size.
        wamd.replace(stamp.data() - wamd.data(), stamp.size(),
                     laterBy(std::string(stamp), durationOf(part.begin, realHz), false));
    }
    return wamd;
}

/// AudioMoth's comment, which starts "Recorded at 21:00:00 01/05/2024". Any other stays.
std::string commentOfPart(std::string comment, SampleRange part, int rateHz)
{
    if (const auto stamp = audioMothStampOf(comment)) {
        const auto later =
            std::chrono::floor<std::chrono::seconds>(stamp->time + durationOf(part.begin, rateHz));
        comment.replace(0, stamp->size, std::format("Recorded at {:%T %d/%m/%Y}", later));
    }
    return comment;
}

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
