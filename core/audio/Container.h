#pragma once

#include "core/audio/Ffmpeg.h"
#include "core/audio/Origin.h"
#include "core/files/OpenFile.h"

namespace stemma {

/// The packets of a file's main sound track, through FFmpeg. It keeps a reference to the file, and
/// opens no other. Throws FileError.
class Container {
public:
    explicit Container(const OpenFile& file);
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;

    const AVStream& track() const { return *m_track; }
    /// By FFmpeg's short name for the format.
    bool is(std::string_view name) const { return m_format->iformat->name == name; }
    int soundTracks() const;
    /// 0 if the file does not say.
    double likelySeconds() const;
    /// For the sound as it is decoded. If that has the channels of all sound tracks together, they
    /// are taken to be in the tracks' order.
    Origin origin(int rateHz, int channels) const;

    /// False at the end.
    bool read(AVPacket& packet);
    /// Whether the file promised more than the packets that were read to the end.
    bool wasCutShort() const;

private:
    static int readBytes(void* self, std::uint8_t* bytes, int count);
    static std::int64_t seek(void* self, std::int64_t offset, int whence);

    void open();

    const OpenFile& m_file;
    Index m_position = 0;
    std::exception_ptr m_readFailure;
    FfmpegObject<AVIOContext> m_io;
    FfmpegObject<AVFormatContext> m_format;
    AVStream* m_track = nullptr;
    bool m_endsInError = false;
    double m_endSeconds = 0;
};

} // namespace stemma
