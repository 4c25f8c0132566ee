#include "core/io/audio/Demuxer.h"

#include "core/base/Errors.h"

#include <format>

namespace stemma {
namespace {

/// Formats that hold their own sound. Playlists and scripts, which name other files, are left out.
bool isKnown(const AVInputFormat& kind)
{
    constexpr const char* knownFormats =
        "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,dv,eac3,flac,flv,ircam,loas,matroska,mov,mp3,"
        "mpc,mpc8,mpeg,mpegts,mxf,nistsphere,ogg,rm,tak,truehd,tta,voc,w64,wav,wv";
    return FFMPEG(av_match_list)(kind.name, knownFormats, ',') > 0;
}

} // namespace

bool Demuxer::recognises(const OpenFile& file)
{
    // Most formats show at once. A bare stream needs some frames.
    for (const Index size : {1 << 11, 1 << 15}) {
        std::string bytes = file.read({0, size});
        const auto count = static_cast<int>(bytes.size());
        bytes.append(AVPROBE_PADDING_SIZE, 0);
        const AVProbeData data{"", reinterpret_cast<unsigned char*>(bytes.data()), count, nullptr};
        int score = AVPROBE_SCORE_RETRY;
        if (const AVInputFormat* kind = FFMPEG(av_probe_input_format2)(&data, 1, &score)) {
            return isKnown(*kind);
        }
    }
    return false;
}

Demuxer::Demuxer(const OpenFile& file, bool followsEditLists) : m_file(file)
{
    constexpr int bufferBytes = 1 << 16;
    m_io = allocated(
        FFMPEG(avio_alloc_context)(static_cast<std::uint8_t*>(FFMPEG(av_malloc)(bufferBytes)),
                                   bufferBytes, 0, this, readBytes, nullptr, seek));
    // With no name, so that only the content counts.
    const AVInputFormat* kind = nullptr;
    if (FFMPEG(av_probe_input_buffer2)(m_io.get(), &kind, "", nullptr, 0, 0) < 0) {
        throw FileError(m_file.path(), "is not audio in a known format");
    }
    if (!isKnown(*kind)) {
        throw FileError(m_file.path(),
                        std::format("is not a recording, but of the kind \"{}\"", kind->long_name));
    }
    AVFormatContext* format = allocated(FFMPEG(avformat_alloc_context)()).release();
    format->pb = m_io.get();
    format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
        return AVERROR(EPERM);
    };
    AVDictionary* options = nullptr;
    FFMPEG(av_dict_set_int)(&options, "ignore_editlist", followsEditLists ? 0 : 1, 0);
    const int status = FFMPEG(avformat_open_input)(&format, "", kind, &options);
    FFMPEG(av_dict_free)(&options);
    m_format.reset(format);
    require(status, *kind);
}

void Demuxer::lookIntoStreams() const
{
    require(FFMPEG(avformat_find_stream_info)(m_format.get(), nullptr), *m_format->iformat);
}

bool Demuxer::is(std::string_view name) const
{
    // Some have further names, as in "mov,mp4,m4a".
    const std::string_view names = m_format->iformat->name;
    return names.substr(0, names.find(',')) == name;
}

AVStream* Demuxer::mainSound() const
{
    const int best =
        FFMPEG(av_find_best_stream)(m_format.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    // It passes over a track that it could not decode, whose tags may still be wanted.
    const auto all = streams();
    const auto track = best >= 0 ? all.begin() + best : std::ranges::find_if(all, isSound);
    return track == all.end() ? nullptr : *track;
}

int Demuxer::read(AVPacket& packet)
{
    while (true) {
        FFMPEG(av_packet_unref)(&packet);
        const Index before = m_position;
        const int status = FFMPEG(av_read_frame)(m_format.get(), &packet);
        if (m_readFailure) {
            std::rethrow_exception(m_readFailure);
        }
        // An error that moved on through the file may have left the damage behind.
        if (status >= 0 || status == AVERROR_EOF || m_position <= before) {
            return std::min(status, 0);
        }
    }
}

void Demuxer::require(int status, const AVInputFormat& kind) const
{
    if (status < 0) {
        throw FileError(m_file.path(), std::format("is an incomplete or damaged {} file: {}",
                                                   kind.long_name, ffmpegError(status)));
    }
}

int Demuxer::readBytes(void* self, std::uint8_t* bytes, int count)
{
    auto& demuxer = *static_cast<Demuxer*>(self);
    try {
        const Index done = demuxer.m_file.read(demuxer.m_position,
                                               std::as_writable_bytes(std::span(bytes, count)));
        demuxer.m_position += done;
        return done > 0 ? static_cast<int>(done) : AVERROR_EOF;
    } catch (const FileError&) {
        demuxer.m_readFailure = std::current_exception();
        return AVERROR(EIO);
    }
}

std::int64_t Demuxer::seek(void* self, std::int64_t offset, int whence)
{
    // FFmpeg turns any other seek into one from the start.
    auto& demuxer = *static_cast<Demuxer*>(self);
    return whence == AVSEEK_SIZE ? demuxer.m_file.size() : demuxer.m_position = offset;
}

} // namespace stemma
