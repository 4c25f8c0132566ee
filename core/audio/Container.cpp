#include "core/audio/Container.h"

#include "core/audio/OggSurvey.h"
#include "core/base/Errors.h"

#include <format>

namespace stemma {
namespace {

/// Formats that hold their own sound. Playlists and scripts, which name other files, are left out.
constexpr const char* knownFormats =
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,dv,eac3,flac,flv,ircam,loas,matroska,mov,mp3,"
    "mpc,mpc8,mpeg,mpegts,mxf,nistsphere,ogg,rm,tak,truehd,tta,voc,w64,wav,wv";

bool isSound(const AVStream* stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

} // namespace

Container::Container(const OpenFile& file) : m_file(file)
{
    constexpr int bufferBytes = 1 << 16;
    m_io = allocated(
        FFMPEG(avio_alloc_context)(static_cast<std::uint8_t*>(FFMPEG(av_malloc)(bufferBytes)),
                                   bufferBytes, 0, this, readBytes, nullptr, seek));
    open();
    const int best =
        FFMPEG(av_find_best_stream)(m_format.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (best < 0) {
        throw FileError(file.path(),
                        soundTracks() > 0 ? "holds no samples" : "holds no sound track");
    }
    m_track = m_format->streams[best];
    // Where only the whole file has a length, its end can lie in any track.
    if (m_track->duration != AV_NOPTS_VALUE) {
        for (AVStream* stream : std::span(m_format->streams, m_format->nb_streams)) {
            stream->discard = stream == m_track ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        }
    }
}

void Container::open()
{
    // With no name, so that only the content counts.
    const AVInputFormat* kind = nullptr;
    if (FFMPEG(av_probe_input_buffer2)(m_io.get(), &kind, "", nullptr, 0, 0) < 0) {
        throw FileError(m_file.path(), "is not audio in a known format");
    }
    if (FFMPEG(av_match_list)(kind->name, knownFormats, ',') <= 0) {
        throw FileError(m_file.path(),
                        std::format("is not a recording, but of the kind \"{}\"", kind->long_name));
    }
    AVFormatContext* format = allocated(FFMPEG(avformat_alloc_context)()).release();
    format->pb = m_io.get();
    format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
        return AVERROR(EPERM);
    };
    int status = FFMPEG(avformat_open_input)(&format, "", kind, nullptr);
    m_format.reset(format);
    status = status < 0 ? status : FFMPEG(avformat_find_stream_info)(format, nullptr);
    if (status < 0) {
        throw FileError(m_file.path(), std::format("is an incomplete or damaged {} file: {}",
                                                   kind->long_name, ffmpegError(status)));
    }
}

int Container::readBytes(void* self, std::uint8_t* bytes, int count)
{
    auto& container = *static_cast<Container*>(self);
    try {
        const Index done = container.m_file.read(container.m_position,
                                                 std::as_writable_bytes(std::span(bytes, count)));
        container.m_position += done;
        return done > 0 ? static_cast<int>(done) : AVERROR_EOF;
    } catch (const FileError&) {
        container.m_readFailure = std::current_exception();
        return AVERROR(EIO);
    }
}

std::int64_t Container::seek(void* self, std::int64_t offset, int whence)
{
    // FFmpeg turns any other seek into one from the start.
    auto& container = *static_cast<Container*>(self);
    return whence == AVSEEK_SIZE ? container.m_file.size() : container.m_position = offset;
}

int Container::soundTracks() const
{
    return static_cast<int>(
        std::ranges::count_if(std::span(m_format->streams, m_format->nb_streams), isSound));
}

double Container::likelySeconds() const
{
    const double seconds = m_track->duration != AV_NOPTS_VALUE
                               ? static_cast<double>(m_track->duration) * av_q2d(m_track->time_base)
                               : static_cast<double>(m_format->duration) / AV_TIME_BASE;
    // A captured Ogg stream starts late, and FFmpeg counts the time before that.
    const bool countsFromZero =
        is("ogg") && m_track->codecpar->codec_id == AV_CODEC_ID_OPUS && m_track->start_time > 0;
    return std::max(seconds - (countsFromZero ? static_cast<double>(m_track->start_time) *
                                                    av_q2d(m_track->time_base)
                                              : 0),
                    0.0);
}

bool Container::read(AVPacket& packet)
{
    while (true) {
        FFMPEG(av_packet_unref)(&packet);
        const Index before = m_position;
        const int status = FFMPEG(av_read_frame)(m_format.get(), &packet);
        if (m_readFailure) {
            std::rethrow_exception(m_readFailure);
        }
        if (status >= 0 && packet.pts != AV_NOPTS_VALUE) {
            const double unit = av_q2d(m_format->streams[packet.stream_index]->time_base);
            m_endSeconds = std::max(m_endSeconds, unit * (static_cast<double>(packet.pts) +
                                                          static_cast<double>(packet.duration)));
        }
        if (status >= 0 && packet.stream_index == m_track->index) {
            // AU is read in blocks of a fixed size, so the last is always short.
            m_endsInError = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && !is("au");
            return true;
        }
        // An error that moved on through the file may have left the damage behind.
        if (status == AVERROR_EOF || (status < 0 && m_position <= before)) {
            m_endsInError = m_endsInError || status != AVERROR_EOF;
            return false;
        }
    }
}

bool Container::wasCutShort() const
{
    // The last picture of a video may state no duration.
    const double slackSeconds =
        m_track->duration == AV_NOPTS_VALUE && m_format->nb_streams > 1 ? 1 : 0.1;
    if (is("ogg")) {
        return !OggSurvey(m_file).endsOnLastPage;
    }
    // FFmpeg guesses the lengths of others from their sizes, and ASF's include a delay.
    const bool stated =
        m_format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM && !is("asf");
    return m_endsInError ||
           (stated && m_endSeconds > 0 && m_endSeconds < likelySeconds() - slackSeconds);
}

} // namespace stemma
