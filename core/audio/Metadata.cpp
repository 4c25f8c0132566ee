#include "core/audio/Metadata.h"

#include "core/audio/SoundFile.h"

#include <FLAC/metadata.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <map>
#include <span>

namespace stemma {
namespace {

/// In the order of the bits of a WAV channel mask.
constexpr std::array<int, 18> speakerCodes{SF_CHANNEL_MAP_LEFT,
                                           SF_CHANNEL_MAP_RIGHT,
                                           SF_CHANNEL_MAP_CENTER,
                                           SF_CHANNEL_MAP_LFE,
                                           SF_CHANNEL_MAP_REAR_LEFT,
                                           SF_CHANNEL_MAP_REAR_RIGHT,
                                           SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                           SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                           SF_CHANNEL_MAP_REAR_CENTER,
                                           SF_CHANNEL_MAP_SIDE_LEFT,
                                           SF_CHANNEL_MAP_SIDE_RIGHT,
                                           SF_CHANNEL_MAP_TOP_CENTER,
                                           SF_CHANNEL_MAP_TOP_FRONT_LEFT,
                                           SF_CHANNEL_MAP_TOP_FRONT_CENTER,
                                           SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
                                           SF_CHANNEL_MAP_TOP_REAR_LEFT,
                                           SF_CHANNEL_MAP_TOP_REAR_CENTER,
                                           SF_CHANNEL_MAP_TOP_REAR_RIGHT};

int mapBytes(const std::vector<int>& map)
{
    return static_cast<int>(std::span(map).size_bytes());
}

/// 0 also if the channels are in an order that a mask cannot express.
std::uint32_t speakersOf(SNDFILE* file, int channels)
{
    std::vector<int> map(channels);
    sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map.data(), mapBytes(map));
    std::uint32_t mask = 0;
    for (const int code : map) {
        const auto* speaker = std::ranges::find(speakerCodes, code);
        const std::uint32_t bit = 1U << (speaker - speakerCodes.begin());
        if (speaker == speakerCodes.end() || bit <= mask) {
            return 0;
        }
        mask |= bit;
    }
    return mask;
}

/// BWF's fields end in no zero when they are full.
std::string textIn(std::span<const char> field)
{
    return {field.begin(), std::ranges::find(field, 0)};
}

void fill(std::span<char> field, const std::string& text)
{
    text.copy(field.data(), field.size());
}

} // namespace

Origin originOf(const OpenFile& source, SNDFILE* file, const SF_INFO& info)
{
    Metadata origin;
    origin.speakers = speakersOf(file, info.channels);
    origin.isAmbisonic =
        sf_command(file, SFC_WAVEX_GET_AMBISONIC, nullptr, 0) == SF_AMBISONIC_B_FORMAT;
    if (SF_BROADCAST_INFO bext{};
        sf_command(file, SFC_GET_BROADCAST_INFO, &bext, sizeof(bext)) == SF_TRUE) {
        origin.timeReference =
            std::uint64_t{bext.time_reference_high} << 32U | bext.time_reference_low;
        origin.broadcast = {textIn(bext.description), textIn(bext.originator),
                            textIn(bext.originator_reference), textIn(bext.origination_date),
                            textIn(bext.origination_time)};
    }
    for (int tag = SF_STR_FIRST; tag <= SF_STR_LAST; ++tag) {
        addTag(origin, tag, tag == SF_STR_SOFTWARE ? nullptr : sf_get_string(file, tag));
    }
    return {source.path(), info.format, false, std::make_shared<Metadata>(origin)};
}

void addTag(Metadata& origin, int tag, const char* text)
{
    // A header of some tens of kilobytes makes libsndfile write a file that it cannot read.
    constexpr std::size_t longestTag = 1000;
    if (text != nullptr && *text != 0 && std::strlen(text) <= longestTag) {
        origin.tags.emplace_back(tag, text);
    }
}

bool hasLayout(const Metadata& origin, int channels)
{
    constexpr std::array<std::uint32_t, 2> monoAndStereo{0b100, 0b11};
    return origin.isAmbisonic ||
           (origin.speakers != 0 && origin.speakers < 1U << speakerCodes.size() &&
            (channels > 2 || origin.speakers != monoAndStereo.at(channels - 1)));
}

void describe(SNDFILE* file, const Metadata& origin, int channels, std::uint64_t firstSample)
{
    if (origin.isAmbisonic) {
        sf_command(file, SFC_WAVEX_SET_AMBISONIC, nullptr, SF_AMBISONIC_B_FORMAT);
    } else if (hasLayout(origin, channels)) {
        std::vector<int> map;
        for (std::size_t bit = 0; bit < speakerCodes.size(); ++bit) {
            if ((origin.speakers >> bit & 1U) != 0) {
                map.push_back(speakerCodes.at(bit));
            }
        }
        sf_command(file, SFC_SET_CHANNEL_MAP_INFO, map.data(), mapBytes(map));
    }
    if (origin.timeReference) {
        const std::uint64_t time = *origin.timeReference + firstSample;
        SF_BROADCAST_INFO bext{};
        bext.time_reference_low = static_cast<std::uint32_t>(time);
        bext.time_reference_high = static_cast<std::uint32_t>(time >> 32U);
        fill(bext.description, origin.broadcast.description);
        fill(bext.originator, origin.broadcast.originator);
        fill(bext.originator_reference, origin.broadcast.reference);
        fill(bext.origination_date, origin.broadcast.date);
        fill(bext.origination_time, origin.broadcast.time);
        sf_command(file, SFC_SET_BROADCAST_INFO, &bext, sizeof(bext));
    }
    for (const auto& [tag, text] : origin.tags) {
        sf_set_string(file, tag, text.c_str());
    }
}

bool describeFlac(const std::filesystem::path& path, const Metadata& origin, int channels,
                  std::uint64_t firstSample)
{
    std::map<std::string, std::string> comments;
    if (origin.timeReference) {
        comments["TIME_REFERENCE"] = std::to_string(*origin.timeReference + firstSample);
    }
    if (hasLayout(origin, channels)) {
        comments["WAVEFORMATEXTENSIBLE_CHANNEL_MASK"] = std::format("{:#x}", origin.speakers);
    }
    if (comments.empty()) {
        return true;
    }
    const Owned<FLAC__Metadata_Chain, FLAC__metadata_chain_delete> chain(
        FLAC__metadata_chain_new());
    const Owned<FLAC__Metadata_Iterator, FLAC__metadata_iterator_delete> blocks(
        FLAC__metadata_iterator_new());
    if (!chain || !blocks || FLAC__metadata_chain_read(chain.get(), path.c_str()) == 0) {
        return false;
    }
    // The encoder always writes a block of comments.
    FLAC__metadata_iterator_init(blocks.get(), chain.get());
    while (FLAC__metadata_iterator_get_block_type(blocks.get()) !=
           FLAC__METADATA_TYPE_VORBIS_COMMENT) {
        if (FLAC__metadata_iterator_next(blocks.get()) == 0) {
            return false;
        }
    }
    const auto add = [&](const auto& comment) {
        FLAC__StreamMetadata_VorbisComment_Entry entry{};
        return FLAC__metadata_object_vorbiscomment_entry_from_name_value_pair(
                   &entry, comment.first.c_str(), comment.second.c_str()) != 0 &&
               FLAC__metadata_object_vorbiscomment_append_comment(
                   FLAC__metadata_iterator_get_block(blocks.get()), entry, 0) != 0;
    };
    return std::ranges::all_of(comments, add) && FLAC__metadata_chain_write(chain.get(), 0, 0) != 0;
}

} // namespace stemma
