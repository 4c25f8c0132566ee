#include "core/io/metadata/Id3.h"

#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Text.h"

#include <array>
#include <map>
#include <ranges>
#include <set>

namespace stemma {
namespace {

constexpr int tagHeaderBytes = 10;
constexpr char utf8 = 3;

struct FrameName {
    std::string_view id;
    std::string_view tag;
};

constexpr auto frameNames = std::to_array<FrameName>({{"TIT2", "TITLE"},
                                                      {"TPE1", "ARTIST"},
                                                      {"TALB", "ALBUM"},
                                                      {"TDRC", "DATE"},
                                                      {"TYER", "DATE"},
                                                      {"TCON", "GENRE"},
                                                      {"TRCK", "TRACKNUMBER"},
                                                      {"TCOP", "COPYRIGHT"},
                                                      {"TCOM", "COMPOSER"},
                                                      {"TPE2", "ALBUMARTIST"},
                                                      {"TPE3", "CONDUCTOR"},
                                                      {"TPOS", "DISCNUMBER"},
                                                      {"TPUB", "PUBLISHER"},
                                                      {"TSRC", "ISRC"},
                                                      {"TBPM", "BPM"},
                                                      {"TKEY", "INITIALKEY"},
                                                      {"TLAN", "LANGUAGE"},
                                                      {"TENC", "ENCODED_BY"},
                                                      {"COMM", "COMMENT"}});

/// Sizes have seven bits in each byte.
std::uint64_t sizeIn(std::string_view bytes)
{
    return std::ranges::fold_left(
        bytes, std::uint64_t{0},
        [](std::uint64_t size, unsigned char byte) { return size << 7U | (byte & 0x7FU); });
}

std::string sizeField(std::size_t size)
{
    std::string bytes;
    for (const int shift : {21, 14, 7, 0}) {
        bytes += static_cast<char>(size >> shift & 0x7FU);
    }
    return bytes;
}

std::string frameOf(std::string_view id, std::string_view bytes)
{
    return std::string(id).append(sizeField(bytes.size())).append(2, 0).append(bytes);
}

std::vector<Tag> tagsIn(const Chunk& frame)
{
    constexpr std::array encodings{"WINDOWS-1252", "UTF-16", "UTF-16BE", "UTF-8"};
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    Fields fields(frame.bytes);
    const char* encoding = encodings.at(fields.number(1) % encodings.size());
    // A comment states its language first.
    const std::string text = toUtf8(fields.skip(frame.id == "COMM" ? 3 : 0).rest(), encoding);

    Fields texts(text);
    const auto* known = std::ranges::find(frameNames, frame.id, &FrameName::id);
    std::string_view name = frame.id == "COMM" || frame.id == "TXXX" ? texts.text() : "";
    if (name.empty()) {
        name = known != frameNames.end() ? known->tag : frame.id;
    }
    std::vector<Tag> tags;
    while (texts.has(1)) {
        const std::string_view value = texts.text();
        tags.push_back(
            {std::string(name), std::string(value.substr(
                                    value.starts_with(byteOrderMark) ? byteOrderMark.size() : 0))});
    }
    return tags;
}

/// What a frame holds before its text, and its id.
Chunk emptyFrameFor(const Tag& tag)
{
    const auto* known = std::ranges::find(frameNames, inCapitals(tag.name), &FrameName::tag);
    if (known == frameNames.end()) {
        return {"TXXX", utf8 + tag.name + '\0'};
    }
    return {std::string(known->id), utf8 + (known->id == "COMM" ? std::string("XXX") + '\0' : "")};
}

} // namespace

bool addId3(Metadata& metadata, std::string_view id3)
{
    Fields fields(id3.substr(0, id3Bytes(id3)), std::endian::big);
    const std::uint64_t version = fields.skip(3).number(1);
    if ((version != 3 && version != 4) || fields.skip(1).number(1) != 0) {
        return false;
    }
    // Programs write the usual tags into the file's own chunks too.
    std::set<std::pair<std::string, std::string>> known;
    for (const Tag& tag : metadata.tags) {
        known.emplace(inCapitals(tag.name), tag.text);
    }
    for (fields.skip(4); fields.has(tagHeaderBytes) && fields.rest().front() != 0;) {
        const std::string id(fields.take(4));
        const std::uint64_t size = version == 4 ? sizeIn(fields.take(4)) : fields.number(4);
        const bool isPacked = fields.skip(1).number(1) != 0;
        const Chunk frame{id, std::string(fields.take(size))};
        // The other two state the loudness.
        if (isPacked || id == "RVA2" || id == "RVAD") {
            continue;
        }
        if (!id.starts_with('T') && id != "COMM") {
            metadata.id3Frames.push_back(frame);
            continue;
        }
        for (const Tag& tag : tagsIn(frame)) {
            if (known.emplace(inCapitals(tag.name), tag.text).second) {
                metadata.addTag(tag.name, tag.text);
            }
        }
    }
    return true;
}

std::string id3Of(const Metadata& metadata)
{
    // A name has one frame, with all its values.
    std::map<std::string, Chunk> frameOfName;
    for (const Tag& tag : metadata.tags) {
        const auto [entry, isNew] = frameOfName.emplace(inCapitals(tag.name), emptyFrameFor(tag));
        entry->second.bytes.append(isNew ? 0 : 1, 0).append(tag.text);
    }
    std::string frames;
    for (const Chunk& frame : frameOfName | std::views::values) {
        frames += frameOf(frame.id, frame.bytes);
    }
    for (const Chunk& frame : metadata.id3Frames) {
        frames += frameOf(frame.id, frame.bytes);
    }
    return "ID3" + bigEndian(0x040000, 3) + sizeField(frames.size()) + frames;
}

Index id3Bytes(std::string_view header)
{
    return header.starts_with("ID3")
               ? tagHeaderBytes + static_cast<Index>(sizeIn(Fields(header).skip(6).take(4)))
               : 0;
}

} // namespace stemma
