#include "core/io/metadata/Inherited.h"

#include "core/io/metadata/Bext.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Flac.h"
#include "core/io/metadata/Ixml.h"
#include "core/io/metadata/Text.h"

#include <array>
#include <chrono>
#include <format>
#include <ranges>
#include <sstream>

namespace stemma {
namespace {

// Wildlife recorders stamp a file with the date and time of its start. These give the stamps of a
// part of it, in real time if the file is time-expanded. What cannot be read stays as it is.

using Time = std::chrono::local_time<std::chrono::microseconds>;

std::chrono::microseconds durationOf(Index samples, double rateHz)
{
    return std::chrono::round<std::chrono::microseconds>(
        std::chrono::duration<double>(static_cast<double>(samples) / rateHz));
}

struct Stamp {
    Time time;
    /// Of its text, up to any time zone.
    std::size_t size;
};

std::optional<Stamp> stampAtStartOf(const std::string& text, const char* format)
{
    // With a space, so that the stream does not end with the stamp.
    std::istringstream stream(text + ' ');
    stream.imbue(std::locale::classic());
    Time time;
    stream >> std::chrono::parse(format, time);
    if (!stream) {
        return std::nullopt;
    }
    // Digits finer than a microsecond belong to it too.
    return Stamp{time, std::min(text.find_first_not_of("0123456789", stream.tellg()), text.size())};
}

/// Of a stamp as in ISO 8601. Its time zone stays. Unless it may grow, it is rounded down to the
/// digits that it has.
std::string laterBy(std::string text, std::chrono::microseconds delay, bool mayGrow)
{
    constexpr std::size_t dateSize = 10;
    const bool hasSpace = text.size() > dateSize && text[dateSize] == ' ';
    const auto stamp = stampAtStartOf(text, hasSpace ? "%F %T" : "%FT%T");
    if (!stamp) {
        return text;
    }
    std::string later = std::format("{0:%F}{1}{0:%T}", stamp->time + delay, hasSpace ? ' ' : 'T');
    const bool isWholeSecond = later.ends_with(".000000");
    if (!mayGrow || isWholeSecond) {
        later.resize(stamp->size, '0');
    }
    return text.replace(0, stamp->size, later);
}

/// Where a field's value lies, without the white space around it. Empty if there is none.
std::string_view guanoValue(std::string_view guano, std::string_view key)
{
    const auto trimmed = [](std::string_view text) {
        constexpr std::string_view space(" \t\r\0", 4);
        text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
        return text.substr(0, text.find_last_not_of(space) + 1);
    };
    for (const auto part : std::views::split(guano, '\n')) {
        const std::string_view line(part);
        if (const std::size_t colon = line.find(':');
            colon != std::string_view::npos && trimmed(line.substr(0, colon)) == key) {
            return trimmed(line.substr(colon + 1));
        }
    }
    return {};
}

void setGuanoValue(std::string& guano, std::string_view key, const std::string& value)
{
    if (const std::string_view old = guanoValue(guano, key); !old.empty()) {
        guano.replace(old.data() - guano.data(), old.size(), value);
    }
}

/// A field has an id of two bytes and a size of four. Empty if there is none.
std::string_view wamdValue(std::string_view wamd, std::uint64_t wanted)
{
    for (Fields fields(wamd); fields.has(6);) {
        const std::uint64_t id = fields.number(2);
        const std::string_view value = fields.take(fields.number(4));
        if (id == wanted) {
            return value;
        }
    }
    return {};
}

double realRateHz(int rateHz, std::uint64_t expansion)
{
    return static_cast<double>(rateHz) * static_cast<double>(std::max(expansion, std::uint64_t{1}));
}

/// Also the length.
std::string guanoOfPart(std::string guano, SampleRange part, int rateHz)
{
    // Its rate is the real one, so a file that has that rate is not expanded, whatever TE says.
    const bool isRealTime =
        numberIn(guanoValue(guano, "Samplerate")) == static_cast<std::uint64_t>(rateHz);
    const double realHz =
        realRateHz(rateHz, isRealTime ? 1 : numberIn(guanoValue(guano, "TE")).value_or(1));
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
    constexpr std::uint64_t timestamp = 0x05;
    constexpr std::uint64_t timeExpansion = 0x0F;
    const double realHz = realRateHz(rateHz, Fields(wamdValue(wamd, timeExpansion)).number(2));
    if (const std::string_view stamp = wamdValue(wamd, timestamp); !stamp.empty()) {
        // Readers tell the stamp's form by its size.
        wamd.replace(stamp.data() - wamd.data(), stamp.size(),
                     laterBy(std::string(stamp), durationOf(part.begin, realHz), false));
    }
    return wamd;
}

/// AudioMoth's comment, which starts "Recorded at 21:00:00 01/05/2024". Any other stays.
std::string commentOfPart(std::string comment, SampleRange part, int rateHz)
{
    if (const auto stamp = stampAtStartOf(comment, "Recorded at %T %d/%m/%Y")) {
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
