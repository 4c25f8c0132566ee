#include "core/audio/Container.h"
#include "core/audio/Metadata.h"

namespace stemma {

Origin Container::origin(int /*rateHz*/, int channels) const
{
    const auto tag = [this](const char* key) -> const char* {
        for (const AVDictionary* tags : {m_format->metadata, m_track->metadata}) {
            if (const AVDictionaryEntry* entry = FFMPEG(av_dict_get)(tags, key, nullptr, 0)) {
                return entry->value;
            }
        }
        return nullptr;
    };
    Metadata metadata;
    if (const AVChannelLayout& layout = m_track->codecpar->ch_layout;
        layout.order == AV_CHANNEL_ORDER_NATIVE && layout.nb_channels == channels) {
        metadata.speakers = layout.u.mask;
    }
    Origin origin{m_file.path()};
    if (is("flac")) {
        origin.format =
            SF_FORMAT_FLAC |
            (m_track->codecpar->bits_per_raw_sample > 16 ? SF_FORMAT_PCM_24 : SF_FORMAT_PCM_16);
    }
    if (const char* time = tag("time_reference")) {
        metadata.timeReference = std::strtoull(time, nullptr, 10);
    }
    for (const auto& [code, key] : {std::pair{SF_STR_TITLE, "title"},
                                    {SF_STR_COPYRIGHT, "copyright"},
                                    {SF_STR_ARTIST, "artist"},
                                    {SF_STR_COMMENT, "comment"},
                                    {SF_STR_DATE, "date"},
                                    {SF_STR_ALBUM, "album"},
                                    {SF_STR_LICENSE, "license"},
                                    {SF_STR_TRACKNUMBER, "track"},
                                    {SF_STR_GENRE, "genre"}}) {
        addTag(metadata, code, tag(key));
    }
    origin.metadata = std::make_shared<Metadata>(metadata);
    return origin;
}

} // namespace stemma
