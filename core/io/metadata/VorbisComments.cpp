#include "core/io/metadata/VorbisComments.h"

#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Text.h"

#include <charconv>
#include <chrono>
#include <cmath>
#include <format>
#include <map>
#include <ranges>

namespace stemma {
namespace {

constexpr std::string_view chapter = "CHAPTER";
constexpr std::size_t largestBlockBytes = 16'000'000;

/// Hours, minutes and seconds, with colons between them.
Index positionIn(std::string_view text, int rateHz)
{
    double seconds = 0;
    for (const auto part : std::views::split(text, ':')) {
        double number = 0;
        std::from_chars(part.data(), part.data() + part.size(), number);
        seconds = 60 * seconds + number;
    }
    return seconds > 0 ? std::llround(std::min(seconds, 1e9) * rateHz) : 0;
}

std::vector<Tag> chaptersOf(const std::vector<Marker>& markers, int rateHz)
{
    constexpr int mostChapters = 999;
    std::vector<Tag> tags;
    for (int number = 0; const Marker& marker : markers | std::views::take(mostChapters)) {
        const std::string name = std::format("{}{:03}", chapter, ++number);
        const auto time = std::chrono::round<std::chrono::milliseconds>(
            std::chrono::duration<double>(static_cast<double>(marker.position) / rateHz));
        tags.push_back({name, std::format("{:%T}", time)});
        if (!marker.name.empty()) {
            tags.push_back({name + "NAME", marker.name});
        }
    }
    return tags;
}

std::string counted(const std::string& text)
{
    return littleEndian(text.size(), 4) + text;
}

} // namespace

void addVorbisComments(Metadata& metadata, std::string_view block, int rateHz)
{
    std::map<std::uint32_t, Marker> chapters;
    Fields fields(block);
    // The encoder's name comes first.
    fields.skip(fields.number(4));
    for (std::uint64_t count = fields.number(4); count > 0 && fields.has(4); --count) {
        const std::string_view comment = fields.take(fields.number(4));
        const std::string_view name = comment.substr(0, comment.find('='));
        const std::string_view text = Fields(comment).skip(name.size() + 1).rest();
        const std::string capitals = inCapitals(name);
        const auto number =
            capitals.starts_with(chapter) ? numberIn(name.substr(chapter.size())) : std::nullopt;
        if (!number) {
            metadata.addTag(name, text);
        } else if (capitals.ends_with("NAME")) {
            chapters[*number].name = asUtf8(text);
        } else if (capitals.back() <= '9') {
            chapters[*number].position = positionIn(text, rateHz);
        }
    }
    if (metadata.markers.empty()) {
        for (Marker& marker : chapters | std::views::values) {
            marker.id = metadata.markers.size() + 1;
            metadata.markers.push_back(marker);
        }
    }
}

std::string vorbisCommentsOf(const Metadata& metadata, int rateHz, int channels)
{
    std::vector<Tag> tags;
    if (metadata.timeReference) {
        tags.push_back({timeReferenceTag, std::to_string(*metadata.timeReference)});
    }
    // Without a mask, even one of 0, FLAC gives each number of channels a surround layout.
    if (metadata.hasLayout(channels) || channels > 2) {
        tags.push_back({speakersTag, std::format("{:#x}", metadata.speakers)});
    }
    tags.append_range(metadata.tags);
    tags.append_range(chaptersOf(metadata.markers, rateHz));

    std::string comments;
    std::uint64_t count = 0;
    for (Tag& tag : tags) {
        std::ranges::replace_if(
            tag.name, [](char c) { return c < ' ' || c > '}' || c == '='; }, '_');
        if (const std::string comment = counted(tag.name + '=' + tag.text);
            comments.size() + comment.size() < largestBlockBytes) {
            comments += comment;
            ++count;
        }
    }
    return counted("Stemma") + littleEndian(count, 4) + comments;
}

Metadata oggVorbisMetadata(const OpenFile& file, int rateHz)
{
    // The first page holds the stream's format, and the comments start the second (RFC 3533).
    constexpr Index headerBytes = 27;
    constexpr std::string_view magic = "\x03vorbis";
    std::string packet;
    bool goesOn = true;
    for (Index offset = 0; goesOn && packet.size() < largestBlockBytes &&
                           file.read({offset, offset + 4}) == "OggS";) {
        const std::string header = file.read({offset, offset + headerBytes + 255});
        Fields fields(header);
        const std::string_view sizes = fields.take(fields.skip(headerBytes - 1).number(1));
        const Index begin = offset + headerBytes + std::ssize(sizes);
        const Index end = std::ranges::fold_left(
            sizes, begin, [](Index total, unsigned char size) { return total + size; });
        if (offset > 0) {
            packet += file.read({begin, end});
            goesOn = sizes.find_first_not_of('\xFF') == std::string_view::npos;
        }
        offset = end;
    }
    Metadata metadata;
    if (packet.starts_with(magic)) {
        addVorbisComments(metadata, packet.substr(magic.size()), rateHz);
    }
    return metadata;
}

} // namespace stemma
