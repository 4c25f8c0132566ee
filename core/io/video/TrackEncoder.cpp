#include "core/io/video/TrackEncoder.h"

#include "core/base/Errors.h"

#include <array>
#include <cmath>
#include <utility>

namespace stemma {
namespace {

/// Coding a second time loses less at a high rate. The other codecs know only certain rates.
std::int64_t bitRateFor(AVCodecID codec, const AVCodecParameters& old, int rateHz, int channels)
{
    const bool takesAny =
        codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_VORBIS;
    const std::int64_t ample = std::int64_t{channels} * std::min(rateHz, 48'000) * 8 / 3;
    if (codec != old.codec_id || old.bit_rate <= 0) {
        return ample;
    }
    return takesAny ? std::max(old.bit_rate, ample) : old.bit_rate;
}

} // namespace

void requireWritten(int status, const std::filesystem::path& path)
{
    if (status < 0) {
        throw FileError(path, "cannot be written as a video: " + ffmpegError(status));
    }
}

TrackEncoder::TrackEncoder(const AVStream& old, int rateHz, int channels,
                           const AVOutputFormat& container, double startSeconds,
                           std::filesystem::path path)
    : m_path(std::move(path)), m_waiting(channels, 0), m_time(std::llround(startSeconds * rateHz))
{
    const AVCodecParameters& was = *old.codecpar;
    // AVI cannot state a codec's delay, so the sound would be late by that.
    const bool needsPcm = std::string_view(container.name) == "avi" &&
                          FFMPEG(av_get_exact_bits_per_sample)(was.codec_id) == 0;
    const bool isOpen = std::ranges::any_of(
        std::array{needsPcm ? AV_CODEC_ID_PCM_S16LE : was.codec_id, AV_CODEC_ID_PCM_S24LE,
                   container.audio_codec},
        [&](AVCodecID codec) {
            // A container may not know what it can hold, and then has to be tried.
            const int fits = FFMPEG(avformat_query_codec)(&container, codec, FF_COMPLIANCE_NORMAL);
            return (fits > 0 ||
                    (fits < 0 && (codec == was.codec_id || codec != AV_CODEC_ID_PCM_S24LE))) &&
                   tryOpening(FFMPEG(avcodec_find_encoder)(codec), was, rateHz, channels,
                              container);
        });
    requireWritten(isOpen ? 0 : AVERROR_ENCODER_NOT_FOUND, m_path);
#if LIBAVFORMAT_VERSION_MAJOR < 60
    // Matroska states the delay of Opus. These versions would also put off the picture by it.
    if (m_codec->codec_id == AV_CODEC_ID_OPUS &&
        std::ranges::contains(std::array<std::string_view, 2>{"matroska", "webm"},
                              container.name)) {
        m_time += m_codec->initial_padding;
    }
#endif
    SwrContext* converter = nullptr;
    FFMPEG(swr_alloc_set_opts2)(&converter, &m_codec->ch_layout, m_codec->sample_fmt, rateHz,
                                &m_codec->ch_layout, AV_SAMPLE_FMT_FLTP, rateHz, 0, nullptr);
    m_converter = allocated(converter);
    requireWritten(FFMPEG(swr_init)(converter), m_path);
}

bool TrackEncoder::tryOpening(const AVCodec* encoder, const AVCodecParameters& old, int rateHz,
                              int channels, const AVOutputFormat& container)
{
    const auto opens = [&](int format) {
        m_codec = allocated(FFMPEG(avcodec_alloc_context3)(encoder));
        m_codec->sample_fmt = static_cast<AVSampleFormat>(format);
        m_codec->sample_rate = rateHz;
        m_codec->time_base = {1, rateHz};
        m_codec->bit_rate = bitRateFor(encoder->id, old, rateHz, channels);
        m_codec->bits_per_raw_sample = encoder->id == old.codec_id ? old.bits_per_raw_sample : 0;
        m_codec->flags |=
            (container.flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
        if (old.ch_layout.order == AV_CHANNEL_ORDER_NATIVE &&
            old.ch_layout.nb_channels == channels) {
            m_codec->ch_layout = old.ch_layout;
        } else {
            FFMPEG(av_channel_layout_default)(&m_codec->ch_layout, channels);
        }
        return FFMPEG(avcodec_open2)(m_codec.get(), encoder, nullptr) == 0;
    };
    return encoder != nullptr &&
           std::ranges::any_of(std::array<int, 7>{old.format, AV_SAMPLE_FMT_FLTP, AV_SAMPLE_FMT_FLT,
                                                  AV_SAMPLE_FMT_S32, AV_SAMPLE_FMT_S32P,
                                                  AV_SAMPLE_FMT_S16, AV_SAMPLE_FMT_S16P},
                               opens);
}

void TrackEncoder::describe(AVStream& track) const
{
    requireWritten(FFMPEG(avcodec_parameters_from_context)(track.codecpar, m_codec.get()), m_path);
    track.time_base = m_codec->time_base;
}

bool TrackEncoder::holdsAnyLevel() const
{
    return m_codec->sample_fmt == AV_SAMPLE_FMT_FLT || m_codec->sample_fmt == AV_SAMPLE_FMT_FLTP;
}

void TrackEncoder::encode(const Matrix& block, const Take& take)
{
    constexpr Index usualSize = 1024;
    const Index size = m_codec->frame_size > 0 ? m_codec->frame_size : usualSize;
    Matrix all(block.rows(), m_waiting.columns() + block.columns());
    for (Index row = 0; row < all.rows(); ++row) {
        std::ranges::copy(block.row(row),
                          std::ranges::copy(m_waiting.row(row), all.row(row).begin()).out);
    }
    const bool isLast = block.columns() == 0;
    const Range ready{0, isLast ? all.columns() : all.columns() / size * size};
    for (Index frame = 0; frame < ready.chunkCount(size); ++frame) {
        send(all.columnsIn(ready.chunk(frame, size)), take);
    }
    m_waiting = all.columnsIn({ready.end, all.columns()});
    if (isLast) {
        send(block, take);
    }
}

void TrackEncoder::send(const Matrix& block, const Take& take)
{
    FfmpegObject<AVFrame> frame;
    if (const auto samples = static_cast<int>(block.columns()); samples > 0) {
        frame = allocated(FFMPEG(av_frame_alloc)());
        frame->nb_samples = samples;
        frame->format = m_codec->sample_fmt;
        frame->ch_layout = m_codec->ch_layout;
        frame->pts = std::exchange(m_time, m_time + samples);
        requireWritten(FFMPEG(av_frame_get_buffer)(frame.get(), 0), m_path);
        requireWritten(FFMPEG(swr_convert)(m_converter.get(), frame->extended_data, samples,
                                           planesOf(block).data(), samples),
                       m_path);
    }
    requireWritten(FFMPEG(avcodec_send_frame)(m_codec.get(), frame.get()), m_path);
    const FfmpegObject<AVPacket> packet = allocated(FFMPEG(av_packet_alloc)());
    int status = 0;
    while ((status = FFMPEG(avcodec_receive_packet)(m_codec.get(), packet.get())) == 0) {
        take(*packet, m_codec->time_base);
    }
    requireWritten(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status, m_path);
}

} // namespace stemma
