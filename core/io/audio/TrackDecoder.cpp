#include "core/io/audio/TrackDecoder.h"

#include "core/base/Errors.h"
#include "core/base/Range.h"

#include <xxhash.h>

namespace stemma {

TrackDecoder::TrackDecoder(const AVStream& track, bool checksCrc, Shape& shape,
                           std::filesystem::path path)
    : m_path(std::move(path)), m_shape(shape)
{
    const AVCodec* codec = FFMPEG(avcodec_find_decoder)(track.codecpar->codec_id);
    require(codec == nullptr ? AVERROR_DECODER_NOT_FOUND : 0);
    m_codec = allocated(FFMPEG(avcodec_alloc_context3)(codec));
    require(FFMPEG(avcodec_parameters_to_context)(m_codec.get(), track.codecpar));
    m_codec->pkt_timebase = track.time_base;
    if (checksCrc) {
        m_codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    }
    require(FFMPEG(avcodec_open2)(m_codec.get(), codec, nullptr));
}

bool TrackDecoder::decode(const AVPacket* packet, const Take& take)
{
    int status = FFMPEG(avcodec_send_packet)(m_codec.get(), packet);
    if (status == 0 && packet != nullptr) {
        m_packetHash = XXH3_64bits_withSeed(packet->data, packet->size, m_packetHash);
    }
    bool isWhole = true;
    while (true) {
        require(status == AVERROR(ENOMEM) ? status : 0);
        isWhole = isWhole && status == 0;
        status = FFMPEG(avcodec_receive_frame)(m_codec.get(), m_frame.get());
        if (status == 0) {
            take(converted(), *m_frame);
        } else if (status == AVERROR(EAGAIN) || status == AVERROR_EOF || packet == nullptr) {
            return isWhole;
        }
    }
}

void TrackDecoder::require(int status) const
{
    if (status == AVERROR(ENOMEM)) {
        throw std::bad_alloc();
    }
    if (status < 0) {
        throw FileError(m_path, "cannot be decoded: " + ffmpegError(status));
    }
}

std::vector<float> TrackDecoder::converted()
{
    const std::array input{m_frame->sample_rate, m_frame->ch_layout.nb_channels, m_frame->format};
    if (!m_resampler || input != m_input) {
        m_input = input;
        makeResampler();
    }
    const int room = FFMPEG(swr_get_out_samples)(m_resampler.get(), m_frame->nb_samples);
    require(room);
    std::vector<float> interleaved(Index{room} * m_shape.channels);
    auto* out = reinterpret_cast<std::uint8_t*>(interleaved.data());
    const int made = FFMPEG(swr_convert)(m_resampler.get(), &out, room,
                                         const_cast<const std::uint8_t**>(m_frame->extended_data),
                                         m_frame->nb_samples);
    require(made);
    interleaved.resize(Index{made} * m_shape.channels);
    return interleaved;
}

void TrackDecoder::makeResampler()
{
    m_shape.rateHz = m_shape.rateHz > 0 ? m_shape.rateHz : m_frame->sample_rate;
    m_shape.channels = m_shape.channels > 0 ? m_shape.channels : m_frame->ch_layout.nb_channels;
    // By their numbers alone, so that channels are never moved or mixed while that stays.
    AVChannelLayout from{};
    AVChannelLayout to{};
    FFMPEG(av_channel_layout_default)(&from, m_frame->ch_layout.nb_channels);
    FFMPEG(av_channel_layout_default)(&to, m_shape.channels);
    m_changesShape = m_changesShape || m_frame->sample_rate != m_shape.rateHz ||
                     from.nb_channels != to.nb_channels;
    SwrContext* resampler = nullptr;
    require(FFMPEG(swr_alloc_set_opts2)(&resampler, &to, AV_SAMPLE_FMT_FLT, m_shape.rateHz, &from,
                                        static_cast<AVSampleFormat>(m_frame->format),
                                        m_frame->sample_rate, 0, nullptr));
    m_resampler.reset(resampler);
    require(FFMPEG(swr_init)(resampler));
}

} // namespace stemma
