#include "core/audio/Container.h"
#include "core/audio/Decoder.h"
#include "core/base/Errors.h"

#include <xxhash.h>

#include <cmath>
#include <format>

namespace stemma {
namespace {

constexpr std::size_t valuesPerRead = 1 << 16;

/// Files that were joined end to end have their tags among the packets, and some end in zeros.
bool holdsNoSound(const AVPacket& packet)
{
    const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
    return startsLikeTag(bytes) || bytes.find_first_not_of('\0') == std::string_view::npos;
}

class FfmpegDecoder : public Decoder {
public:
    explicit FfmpegDecoder(const OpenFile& file) : m_container(file)
    {
        m_header.origin.path = file.path();
        openCodec();
        // The first frame, not the header, tells the rate and channels of HE-AAC and others.
        m_hasFrame = decodeFrame();
        if (!m_hasFrame) {
            throw FileError(file.path(), m_badPackets > 0 ? "is damaged: none of it can be decoded"
                                                          : "holds no samples");
        }
        const AVChannelLayout& layout = m_frame->ch_layout;
        m_header.rateHz = m_frame->sample_rate;
        m_header.channels = layout.nb_channels;
        m_header.likelyLength =
            std::llround(std::min(m_container.likelySeconds() * m_header.rateHz, 1e15));
        m_header.origin = m_container.origin(m_header.rateHz, m_header.channels);
    }

    const Header& header() const override { return m_header; }

    std::span<float> next() override
    {
        m_buffer.clear();
        for (; m_hasFrame && m_buffer.size() < valuesPerRead; m_hasFrame = decodeFrame()) {
            fillGap();
            convert();
        }
        m_length += std::ssize(m_buffer) / m_header.channels;
        return m_buffer;
    }

    Ending ending() const override
    {
        Ending ending;
        const double missing =
            m_container.likelySeconds() - static_cast<double>(m_length) / m_header.rateHz;
        // A tag after a FLAC file's last frame cannot be decoded either.
        const int badPackets = m_badPackets - (m_lastPacketIsBad ? 1 : 0);
        const bool cutShort =
            m_container.wasCutShort() ||
            (m_lastPacketIsBad && (!m_container.is("flac") || m_length != m_header.likelyLength));
        if (m_gapSamples > 0) {
            ending.warnings.push_back(
                std::format("it is damaged, and {:.2f} s of it became silence",
                            static_cast<double>(m_gapSamples) / m_header.rateHz));
        } else if (badPackets > 0) {
            ending.warnings.push_back(std::format("it is damaged in {} {}, where sound is missing",
                                                  badPackets,
                                                  badPackets == 1 ? "place" : "places"));
        } else if (!cutShort && m_container.is("ogg") && missing > 0.1) {
            // Ogg's damaged pages are dropped with no error.
            ending.warnings.push_back(missingSoundWarning(missing));
        }
        if (cutShort) {
            ending.warnings.emplace_back(cutShortWarning);
        }
        if (m_changes) {
            ending.warnings.emplace_back("its rate or channels change midway; all of it is "
                                         "converted to those that it starts with");
        }
        if (m_container.soundTracks() > 1) {
            ending.warnings.push_back(std::format(
                "it has {} sound tracks; only the main one is read", m_container.soundTracks()));
        }
        if ((m_codec->codec_descriptor->props & AV_CODEC_PROP_LOSSY) != 0) {
            ending.codedHash = m_codedHash;
        }
        return ending;
    }

private:
    void require(int status) const
    {
        if (status == AVERROR(ENOMEM)) {
            throw std::bad_alloc();
        }
        if (status < 0) {
            throw FileError(m_header.origin.path, "cannot be decoded: " + ffmpegError(status));
        }
    }

    void openCodec()
    {
        const AVStream& track = m_container.track();
        const AVCodec* codec = FFMPEG(avcodec_find_decoder)(track.codecpar->codec_id);
        require(codec == nullptr ? AVERROR_DECODER_NOT_FOUND : 0);
        m_codec = allocated(FFMPEG(avcodec_alloc_context3)(codec));
        require(FFMPEG(avcodec_parameters_to_context)(m_codec.get(), track.codecpar));
        m_codec->pkt_timebase = track.time_base;
        if (m_container.is("flac")) {
            // A damaged frame would otherwise come out as loud noise.
            m_codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
        }
        require(FFMPEG(avcodec_open2)(m_codec.get(), codec, nullptr));
    }

    /// Passes over what cannot be decoded. False at the end.
    bool decodeFrame()
    {
        while (true) {
            int status = FFMPEG(avcodec_receive_frame)(m_codec.get(), m_frame.get());
            if (status == 0) {
                return true;
            }
            if (m_drained) {
                return false;
            }
            if (status == AVERROR(EAGAIN)) {
                status = sendPacket();
            }
            require(status == AVERROR(ENOMEM) ? status : 0);
            if (!m_drained) {
                m_lastPacketIsBad = status < 0 && !holdsNoSound(*m_packet);
                m_badPackets += m_lastPacketIsBad ? 1 : 0;
            }
        }
    }

    int sendPacket()
    {
        do {
            m_drained = !m_container.read(*m_packet);
        } while (!m_drained && m_packet->size == 0);
        const int status =
            FFMPEG(avcodec_send_packet)(m_codec.get(), m_drained ? nullptr : m_packet.get());
        if (status == 0 && !m_drained) {
            m_codedHash = XXH3_64bits_withSeed(m_packet->data, m_packet->size, m_codedHash);
        }
        return status;
    }

    /// FLAC's frames say exactly where they belong, so what follows a lost one can keep its time.
    void fillGap()
    {
        constexpr Index longestSeconds = 60;
        if (!m_container.is("flac")) {
            return;
        }
        // A late start is no gap: the file was cut out of another.
        const bool placed =
            m_frame->pts != AV_NOPTS_VALUE && (m_nextSample > 0 || m_frame->pts < m_header.rateHz);
        const Index gap = placed ? m_frame->pts - m_nextSample : 0;
        if (gap > 0 && gap < longestSeconds * m_header.rateHz) {
            m_buffer.resize(m_buffer.size() + gap * m_header.channels);
            m_gapSamples += gap;
        }
        m_nextSample =
            (m_frame->pts != AV_NOPTS_VALUE ? m_frame->pts : m_nextSample) + m_frame->nb_samples;
    }

    void convert()
    {
        const std::array shape{m_frame->sample_rate, m_frame->ch_layout.nb_channels,
                               m_frame->format};
        if (!m_resampler || shape != m_shape) {
            m_shape = shape;
            makeResampler();
        }
        const int room = FFMPEG(swr_get_out_samples)(m_resampler.get(), m_frame->nb_samples);
        require(room);
        const std::size_t filled = m_buffer.size();
        m_buffer.resize(filled + Index{room} * m_header.channels);
        auto* out = reinterpret_cast<std::uint8_t*>(m_buffer.data() + filled);
        const int made = FFMPEG(swr_convert)(
            m_resampler.get(), &out, room, const_cast<const std::uint8_t**>(m_frame->extended_data),
            m_frame->nb_samples);
        require(made);
        m_buffer.resize(filled + Index{made} * m_header.channels);
    }

    void makeResampler()
    {
        // By their numbers alone, so that channels are never moved or mixed while that stays.
        AVChannelLayout from{};
        AVChannelLayout to{};
        FFMPEG(av_channel_layout_default)(&from, m_frame->ch_layout.nb_channels);
        FFMPEG(av_channel_layout_default)(&to, m_header.channels);
        m_changes = m_changes || m_frame->sample_rate != m_header.rateHz ||
                    from.nb_channels != to.nb_channels;
        SwrContext* resampler = nullptr;
        require(FFMPEG(swr_alloc_set_opts2)(&resampler, &to, AV_SAMPLE_FMT_FLT, m_header.rateHz,
                                            &from, static_cast<AVSampleFormat>(m_frame->format),
                                            m_frame->sample_rate, 0, nullptr));
        m_resampler.reset(resampler);
        require(FFMPEG(swr_init)(resampler));
    }

    Container m_container;
    Header m_header;
    FfmpegObject<AVCodecContext> m_codec;
    FfmpegObject<AVPacket> m_packet = allocated(FFMPEG(av_packet_alloc)());
    FfmpegObject<AVFrame> m_frame = allocated(FFMPEG(av_frame_alloc)());
    FfmpegObject<SwrContext> m_resampler;
    /// The rate, channels and sample format that the resampler takes.
    std::array<int, 3> m_shape{};
    std::vector<float> m_buffer;
    bool m_hasFrame = false;
    bool m_drained = false;
    bool m_changes = false;
    Index m_length = 0;
    int m_badPackets = 0;
    bool m_lastPacketIsBad = false;
    Index m_nextSample = 0;
    Index m_gapSamples = 0;
    std::uint64_t m_codedHash = 0;
};

} // namespace

std::unique_ptr<Decoder> ffmpegDecoder(const OpenFile& file)
{
    try {
        return std::make_unique<FfmpegDecoder>(file);
    } catch (const FfmpegMissing& cause) {
        throw FileError(file.path(),
                        std::string("needs FFmpeg's libraries, which cannot be loaded: ") +
                            cause.what());
    }
}

} // namespace stemma
