#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Text.h"
#include "core/io/metadata/Wave.h"

#include <map>

namespace stemma {
namespace {

void addLabels(std::vector<Marker>& markers, std::string_view list, std::endian order)
{
    std::map<std::uint64_t, Marker*> markerOfId;
    for (Marker& marker : markers) {
        markerOfId.emplace(marker.id, &marker);
    }
    for (const Chunk& label : riffChunksIn(list, order)) {
        Fields fields(label.bytes, order);
        const auto found = markerOfId.find(fields.number(4));
        if (found == markerOfId.end()) {
            continue;
        }
        Marker& marker = *found->second;
        if (label.id == "labl") {
            marker.name = asUtf8(fields.text());
        } else if (label.id == "note") {
            marker.note = asUtf8(fields.text());
        } else if (label.id == "ltxt") {
            marker.length = static_cast<Index>(fields.number(4));
            // After its purpose, country, language, dialect and code page.
            const std::string_view text = fields.skip(12).text();
            marker.note = marker.note.empty() ? asUtf8(text) : marker.note;
        }
    }
}

} // namespace

std::vector<Marker> markersInCues(const std::vector<Chunk>& chunks, std::endian order)
{
    const auto cues = std::ranges::find(chunks, "cue ", &Chunk::id);
    if (cues == chunks.end()) {
        return {};
    }
    constexpr int cueBytes = 24;
    std::vector<Marker> markers;
    Fields fields(cues->bytes, order);
    for (const std::uint64_t count = fields.number(4);
         markers.size() < count && fields.has(cueBytes);) {
        const auto id = static_cast<std::uint32_t>(fields.number(4));
        markers.push_back({id, static_cast<Index>(fields.skip(16).number(4))});
    }
    std::string labels;
    for (const Chunk& chunk : chunks) {
        if (inCapitals(chunk.id) == "LIST" && chunk.bytes.starts_with("adtl")) {
            labels.append(chunk.bytes, 4).append(chunk.bytes.size() % 2, 0);
        }
    }
    addLabels(markers, labels, order);
    return markers;
}

std::vector<Chunk> cueChunksOf(const std::vector<Marker>& markers)
{
    std::string cues;
    std::string labels;
    std::uint64_t count = 0;
    for (const Marker& marker : markers) {
        if (!std::in_range<std::uint32_t>(marker.position)) {
            continue;
        }
        ++count;
        const std::string id = littleEndian(marker.id, 4);
        const std::string position = littleEndian(marker.position, 4);
        cues.append(id).append(position).append("data").append(8, 0).append(position);
        if (marker.length > 0) {
            labels +=
                riffChunk("ltxt", (id + littleEndian(marker.length, 4) + "rgn ").append(8, 0));
        }
        for (const auto& [kind, text] : {std::pair{"labl", marker.name}, {"note", marker.note}}) {
            labels += text.empty() ? "" : riffChunk(kind, id + text + '\0');
        }
    }
    std::vector<Chunk> chunks;
    if (count > 0) {
        chunks.push_back({"cue ", littleEndian(count, 4) + cues});
    }
    if (!labels.empty()) {
        chunks.push_back({"LIST", "adtl" + labels});
    }
    return chunks;
}

} // namespace stemma
