#include "core/io/metadata/WaveTags.h"

#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Id3.h"
#include "core/io/metadata/Text.h"

#include <array>
#include <set>

namespace stemma {
namespace {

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

} // namespace

void addInfoTags(Metadata& metadata, std::string_view list, std::endian order)
{
    for (const Chunk& item : riffChunksIn(list, order)) {
        const auto* known = std::ranges::find(infoNames, item.id, &InfoName::id);
        metadata.addTag(known != infoNames.end() ? known->tag : item.id, item.bytes);
    }
}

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

} // namespace stemma
