#pragma once

#include "core/io/audio/Demuxer.h"
#include "core/io/audio/OggSurvey.h"
#include "core/io/audio/Origin.h"
#include "core/io/audio/Retiming.h"

namespace stemma {

/// The packets of the sound tracks that make up a file's recording, and what the file says of their
/// time. It keeps a reference to the file. Throws FileError.
class Container {
public:
    /// Sound tracks count from 1. With none chosen, it takes the usual ones.
    explicit Container(const OpenFile& file, const std::vector<int>& chosen = {});

    const AVStream& mainTrack() const { return *m_track; }
    /// Those that were chosen. Or else the main one; or, if that is mono, all that are like it, as
    /// a camera has one for each microphone. In the file's order.
    const std::vector<const AVStream*>& tracks() const { return m_tracks; }
    /// With those that are not read.
    std::vector<const AVStream*> soundTracks() const;
    bool is(std::string_view name) const { return m_demuxer.is(name); }
    bool isAnyOf(std::initializer_list<std::string_view> names) const;
    /// 0 if the file does not say.
    double likelySeconds() const;
    /// For the sound as it is decoded. If that has the channels of all sound tracks together, they
    /// are taken to be in the tracks' order.
    Origin origin(int rateHz, int channels) const;

    /// Null at the end.
    Packet read();
    /// Whether the file promised more than the packets that were read to the end, and than a loss
    /// that their timestamps do not show.
    bool wasCutShort(double lostSeconds = 0) const;
    bool lacksPages() const { return m_ogg && m_ogg->lacksPages; }

    /// Whether the timestamps come from the file. Otherwise FFmpeg only counts packets.
    bool statesTimes() const;
    bool hasPicture() const { return m_picture != nullptr; }
    /// The time of sample 0, where that need not be the time of the first decoded one. Ask once a
    /// packet has been read.
    std::optional<double> startSeconds() const;
    /// How long the picture is known to last, by its frames and not by its timestamps alone.
    double pictureSeconds() const;
    /// The samples from `endSeconds` back to where an MP4 or MOV says that the track ends.
    Index paddingOf(const AVStream& track, double endSeconds, Index decodedSamples,
                    int rateHz) const;

private:
    void chooseTracks(const std::vector<int>& chosen);
    void takeTracks(const std::vector<int>& chosen);
    void readMore();

    const OpenFile& m_file;
    Demuxer m_demuxer;
    AVFormatContext* m_format = &m_demuxer.format();
    std::optional<OggSurvey> m_ogg;
    AVStream* m_track = nullptr;
    std::vector<const AVStream*> m_tracks;
    const AVStream* m_picture = nullptr;
    std::unique_ptr<Retiming> m_retiming;

    bool m_hasEnded = false;
    bool m_endsInError = false;
    double m_endSeconds = 0;
    Index m_pictures = 0;
    double m_pictureEndSeconds = 0;
};

inline double secondsOf(std::int64_t ticks, const AVStream& stream)
{
    return static_cast<double>(ticks) * av_q2d(stream.time_base);
}

/// 0 if the stream does not say.
inline double startOf(const AVStream* stream)
{
    return stream->start_time == AV_NOPTS_VALUE ? 0 : secondsOf(stream->start_time, *stream);
}

inline const char* tagOf(const AVDictionary* tags, const char* key, const char* otherwise)
{
    const AVDictionaryEntry* entry = FFMPEG(av_dict_get)(tags, key, nullptr, 0);
    return entry != nullptr ? entry->value : otherwise;
}

} // namespace stemma
