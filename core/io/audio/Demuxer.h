#pragma once

#include "core/io/audio/Ffmpeg.h"
#include "core/io/files/OpenFile.h"

namespace stemma {

/// FFmpeg's view of a file, with its header read. It keeps a reference to the file, and opens no
/// other. Throws FileError.
class Demuxer {
public:
    /// Whether the first bytes are surely of a format that can hold sound.
    static bool recognises(const OpenFile& file);

    explicit Demuxer(const OpenFile& file, bool followsEditLists = true);
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;

    AVFormatContext& format() const { return *m_format; }
    std::span<AVStream* const> streams() const { return {m_format->streams, m_format->nb_streams}; }
    /// By FFmpeg's short name for the format.
    bool is(std::string_view name) const;

    /// Reads and decodes a little of each stream, for what the header does not tell.
    void lookIntoStreams() const;
    /// After that. Null if there is no sound track.
    AVStream* mainSound() const;
    /// Passes over damage. Returns 0, AVERROR_EOF, or the error that ended the file.
    int read(AVPacket& packet);

private:
    static int readBytes(void* self, std::uint8_t* bytes, int count);
    static std::int64_t seek(void* self, std::int64_t offset, int whence);

    void require(int status, const AVInputFormat& kind) const;

    const OpenFile& m_file;
    Index m_position = 0;
    std::exception_ptr m_readFailure;
    FfmpegObject<AVIOContext> m_io;
    FfmpegObject<AVFormatContext> m_format;
};

inline bool isSound(const AVStream* stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

} // namespace stemma
