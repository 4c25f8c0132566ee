#pragma once

#include "core/io/audio/Ffmpeg.h"

#include <filesystem>
#include <functional>

namespace stemma {

/// Turns samples into the packets of a track that is as like an old one as can be. Throws
/// FileError, which names the path.
class TrackEncoder {
public:
    using Take = std::function<void(AVPacket& packet, AVRational timeBase)>;

    /// The first sample gets this time.
    TrackEncoder(const AVStream& old, int rateHz, int channels, const AVOutputFormat& container,
                 double startSeconds, std::filesystem::path path);

    void describe(AVStream& track) const;
    const AVCodecDescriptor& codec() const { return *m_codec->codec_descriptor; }
    bool holdsAnyLevel() const;

    /// A block with no samples ends the track.
    void encode(const Matrix& block, const Take& take);

private:
    bool tryOpening(const AVCodec* encoder, const AVCodecParameters& old, int rateHz, int channels,
                    const AVOutputFormat& container);
    void send(const Matrix& block, const Take& take);

    std::filesystem::path m_path;
    FfmpegObject<AVCodecContext> m_codec;
    FfmpegObject<SwrContext> m_converter;
    Matrix m_waiting;
    std::int64_t m_time;
};

/// Throws FileError if the status is one of FFmpeg's errors.
void requireWritten(int status, const std::filesystem::path& path);

} // namespace stemma
