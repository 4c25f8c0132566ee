#include "core/io/audio/Container.h"
#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/FileMetadata.h"
#include "core/io/metadata/Ixml.h"
#include "core/io/metadata/Text.h"

#include <sndfile.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>

namespace stemma {
namespace {

/// A picture's SMPTE timecode.
struct Timecode {
    /// From "10:20:30:00", with a semicolon or a full stop before the frames if it drops some. The
    /// rate may be a measured one. None if either makes no sense.
    static std::optional<Timecode> parse(const std::string& text, double framesPerSecond);

    /// The pictures since midnight.
    std::int64_t frames = 0;
    /// So many frames take so many seconds, such as 30000 and 1001.
    int rateFrames = 0;
    int rateSeconds = 1;
    bool dropsFrames = false;

    /// As a BWF time reference. That counts real time, so timecode that runs slow, as 23.976 does,
    /// gives more samples than its digits suggest.
    std::uint64_t samplesAt(int rateHz) const;
};

std::optional<Timecode> Timecode::parse(const std::string& text, double framesPerSecond)
{
    unsigned hours = 0;
    unsigned minutes = 0;
    unsigned seconds = 0;
    unsigned frames = 0;
    char separator = 0;
    if (!(framesPerSecond >= 1 && framesPerSecond <= 1000) || text.contains('-') ||
        std::sscanf(text.c_str(), "%2u:%2u:%2u%c%3u", &hours, &minutes, &seconds, &separator,
                    &frames) != 5) {
        return std::nullopt;
    }
    const auto nominal = static_cast<int>(std::lround(framesPerSecond));
    const bool dropsFrames = separator != ':' && nominal % 30 == 0;
    // NTSC's rates lie a thousandth under 24, 30 and their multiples.
    const bool isNtsc = dropsFrames || (nominal % 6 == 0 && framesPerSecond < nominal * 0.9995);

    const std::int64_t allMinutes = std::int64_t{hours} * 60 + minutes;
    // Two numbers in thirty are skipped at the start of each minute, except every tenth.
    const std::int64_t dropped = dropsFrames ? nominal / 15 * (allMinutes - allMinutes / 10) : 0;
    return Timecode{(allMinutes * 60 + seconds) * nominal + frames - dropped,
                    isNtsc ? nominal * 1000 : nominal, isNtsc ? 1001 : 1, dropsFrames};
}

std::uint64_t Timecode::samplesAt(int rateHz) const
{
    return std::llround(static_cast<double>(frames * rateSeconds) * rateHz / rateFrames);
}

std::span<AVStream* const> streamsOf(const AVFormatContext& format)
{
    return {format.streams, format.nb_streams};
}

/// The file's, and those of the track that the file lacks.
void addTags(Metadata& metadata, const AVFormatContext& format, const AVStream& track)
{
    // FFmpeg's own names for some of Vorbis's.
    const std::map<std::string, std::string> otherNames{
        {"track", "TRACKNUMBER"}, {"disc", "DISCNUMBER"}, {"album_artist", "ALBUMARTIST"}};
    std::set<std::string> seen;
    for (const AVDictionary* dictionary : {format.metadata, track.metadata}) {
        const AVDictionaryEntry* entry = nullptr;
        while ((entry = FFMPEG(av_dict_get)(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX))) {
            const Tag tag{entry->key, entry->value};
            const bool isUnknownLanguage = tag.is("LANGUAGE") && tag.text == "und";
            if (!isUnknownLanguage && seen.insert(inCapitals(tag.name)).second) {
                metadata.addTag(otherNames.contains(tag.name) ? otherNames.at(tag.name) : tag.name,
                                tag.text);
            }
        }
    }
}

/// Null if there is none but a cover.
const AVStream* pictureOf(const AVFormatContext& format)
{
    const auto streams = streamsOf(format);
    const auto picture = std::ranges::find_if(streams, [](const AVStream* stream) {
        return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
               (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    });
    return picture != streams.end() ? *picture : nullptr;
}

std::vector<Marker> chaptersOf(const AVFormatContext& format, int rateHz)
{
    const AVStream* picture = pictureOf(format);
    const double startSeconds = picture != nullptr ? startOf(picture) : 0;
    std::vector<Marker> markers;
    for (const AVChapter* chapter : std::span(format.chapters, format.nb_chapters)) {
        const double seconds =
            static_cast<double>(chapter->start) * av_q2d(chapter->time_base) - startSeconds;
        markers.push_back({static_cast<std::uint32_t>(markers.size() + 1),
                           std::llround(std::clamp(seconds, 0.0, 1e9) * rateHz), 0,
                           asUtf8(tagOf(chapter->metadata, "title", ""))});
    }
    return markers;
}

double framesPerSecondOf(const AVStream* stream)
{
    if (stream == nullptr) {
        return 0;
    }
    const AVRational rate =
        stream->avg_frame_rate.num > 0 ? stream->avg_frame_rate : stream->r_frame_rate;
    return rate.den > 0 ? av_q2d(rate) : 0;
}

/// Of the first picture. A track of timecode counts at a rate of its own, so it comes first.
std::optional<Timecode> timecodeOf(const AVFormatContext& format)
{
    const double pictureRate = framesPerSecondOf(pictureOf(format));
    std::vector<std::pair<const AVDictionary*, double>> places{{format.metadata, pictureRate}};
    for (const AVStream* stream : streamsOf(format)) {
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_DATA) {
            places.emplace(places.begin(), stream->metadata, framesPerSecondOf(stream));
        }
        places.emplace_back(stream->metadata, pictureRate);
    }
    for (const auto& [dictionary, framesPerSecond] : places) {
        if (const auto timecode =
                Timecode::parse(tagOf(dictionary, "timecode", ""), framesPerSecond)) {
            return timecode;
        }
    }
    return std::nullopt;
}

/// Of the main track, or of all sound tracks if the channels are those of all.
std::uint32_t speakersOf(const AVFormatContext& format, const AVStream& track, int channels)
{
    const bool isOneTrack = track.codecpar->ch_layout.nb_channels == channels;
    std::vector<std::uint64_t> speakers;
    for (const AVStream* stream : streamsOf(format)) {
        const AVCodecParameters& codec = *stream->codecpar;
        if (isOneTrack ? stream == &track : codec.codec_type == AVMEDIA_TYPE_AUDIO) {
            // TTA has no layouts, and its decoder guesses one from the number of channels.
            const bool isStated = codec.ch_layout.order == AV_CHANNEL_ORDER_NATIVE &&
                                  codec.codec_id != AV_CODEC_ID_TTA;
            speakers.push_back(isStated ? codec.ch_layout.u.mask : 0);
        }
    }
    const std::uint32_t mask = speakerMaskOf(speakers);
    return std::popcount(mask) == channels ? mask : 0;
}

/// As far as FFmpeg tells it.
Metadata metadataOf(const AVFormatContext& format, const AVStream& track, int rateHz, int channels)
{
    Metadata metadata;
    metadata.speakers = speakersOf(format, track, channels);
    // After that, since a mask among the tags is what a FLAC stream states.
    addTags(metadata, format, track);
    metadata.markers = chaptersOf(format, rateHz);
    if (const auto timecode = timecodeOf(format)) {
        metadata.timeReference = timecode->samplesAt(rateHz);
        metadata.chunks.push_back(
            {"iXML",
             ixmlOfTimecode(timecode->rateFrames, timecode->rateSeconds, timecode->dropsFrames)});
    }
    return metadata;
}

/// libsndfile's code for the samples and their byte order, or 0 unless they are uncompressed.
int encodingOf(AVCodecID codec)
{
    const std::map<AVCodecID, int> encodings{
        {AV_CODEC_ID_PCM_U8, SF_FORMAT_PCM_U8},
        {AV_CODEC_ID_PCM_S8, SF_FORMAT_PCM_S8},
        {AV_CODEC_ID_PCM_ALAW, SF_FORMAT_ALAW},
        {AV_CODEC_ID_PCM_MULAW, SF_FORMAT_ULAW},
        {AV_CODEC_ID_PCM_S16LE, SF_FORMAT_PCM_16 | SF_ENDIAN_LITTLE},
        {AV_CODEC_ID_PCM_S16BE, SF_FORMAT_PCM_16 | SF_ENDIAN_BIG},
        {AV_CODEC_ID_PCM_S24LE, SF_FORMAT_PCM_24 | SF_ENDIAN_LITTLE},
        {AV_CODEC_ID_PCM_S24BE, SF_FORMAT_PCM_24 | SF_ENDIAN_BIG},
        {AV_CODEC_ID_PCM_S32LE, SF_FORMAT_PCM_32 | SF_ENDIAN_LITTLE},
        {AV_CODEC_ID_PCM_S32BE, SF_FORMAT_PCM_32 | SF_ENDIAN_BIG},
        {AV_CODEC_ID_PCM_F32LE, SF_FORMAT_FLOAT | SF_ENDIAN_LITTLE},
        {AV_CODEC_ID_PCM_F32BE, SF_FORMAT_FLOAT | SF_ENDIAN_BIG},
        {AV_CODEC_ID_PCM_F64LE, SF_FORMAT_DOUBLE | SF_ENDIAN_LITTLE},
        {AV_CODEC_ID_PCM_F64BE, SF_FORMAT_DOUBLE | SF_ENDIAN_BIG}};
    return encodings.contains(codec) ? encodings.at(codec) : 0;
}

bool holdsAllItsSound(const OpenFile& file)
{
    const Range sound = ChunkedFile(file).sound;
    std::error_code error;
    return !sound.empty() && sound.end <= file.size() && is_regular_file(file.path(), error);
}

} // namespace

Origin Container::origin(int rateHz, int channels) const
{
    Origin origin{m_file.path()};
    const AVCodecParameters& codec = *m_track->codecpar;
    if (is("flac")) {
        origin.format =
            SF_FORMAT_FLAC | (codec.bits_per_raw_sample > 16 ? SF_FORMAT_PCM_24 : SF_FORMAT_PCM_16);
    } else if (const int encoding = encodingOf(codec.codec_id);
               encoding != 0 && (is("wav") || is("aiff") || is("caf"))) {
        // These come here if libsndfile refuses one of their chunks.
        origin.format =
            encoding | (is("wav") ? SF_FORMAT_WAV : (is("aiff") ? SF_FORMAT_AIFF : SF_FORMAT_CAF));
        origin.isPatchable = holdsAllItsSound(m_file);
    }

    if (hasPicture()) {
        origin.video = {startSeconds().value_or(0),
                        {std::from_range, m_tracks | std::views::transform(&AVStream::index)}};
    }

    const Metadata told = metadataOf(*m_format, *m_track, rateHz, channels);
    Metadata metadata = readMetadata(m_file, rateHz, channels).value_or(told);
    // FFmpeg also knows W64's own list of tags, ID3 before FLAC, and a compressed stream's layout.
    if (metadata.tags.empty() && (is("w64") || is("flac"))) {
        metadata.tags = told.tags;
    }
    if (metadata.speakers == 0 && origin.format == 0) {
        metadata.speakers = told.speakers;
    }
    origin.metadata = std::make_shared<const Metadata>(std::move(metadata));
    return origin;
}

} // namespace stemma
