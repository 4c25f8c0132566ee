#pragma once

#include "core/io/audio/Ffmpeg.h"

#include <array>
#include <filesystem>
#include <functional>
#include <vector>

namespace stemma {

/// Turns the packets of one track into floats, through FFmpeg. Throws FileError, which names the
/// path.
class TrackDecoder {
public:
    /// What all of the sound is converted to. The first frame fills in what is 0, since only that
    /// tells the rate and channels of HE-AAC and others.
    struct Shape {
        int rateHz = 0;
        int channels = 0;
    };

    using Take = std::function<void(std::vector<float> interleaved, const AVFrame& frame)>;

    /// It keeps a reference to the shape, which tracks can share.
    TrackDecoder(const AVStream& track, bool checksCrc, Shape& shape, std::filesystem::path path);

    /// Null ends the track. Returns false if the packet could not be decoded.
    bool decode(const AVPacket* packet, const Take& take);

    bool isLossy() const { return (m_codec->codec_descriptor->props & AV_CODEC_PROP_LOSSY) != 0; }
    /// Of the packets that the codec took. Saved projects hold it.
    std::uint64_t packetHash() const { return m_packetHash; }
    bool changesShape() const { return m_changesShape; }

private:
    void require(int status) const;
    std::vector<float> converted();
    void makeResampler();

    std::filesystem::path m_path;
    Shape& m_shape;
    FfmpegObject<AVCodecContext> m_codec;
    FfmpegObject<AVFrame> m_frame = allocated(FFMPEG(av_frame_alloc)());
    FfmpegObject<SwrContext> m_resampler;
    /// The rate, channels and sample format that the resampler takes.
    std::array<int, 3> m_input{};
    bool m_changesShape = false;
    std::uint64_t m_packetHash = 0;
};

} // namespace stemma
