#include "core/base/Errors.h"
#include "core/base/Owned.h"
#include "core/io/audio/Container.h"
#include "core/io/audio/Decoder.h"
#include "core/io/audio/Timeline.h"

#include <FLAC/stream_decoder.h>
#include <sndfile.h>

#include <cmath>
#include <functional>

namespace stemma {
namespace {

class FlacDecoder : public Decoder {
public:
    /// It stops after the metadata.
    explicit FlacDecoder(const OpenFile& file) : m_file(file)
    {
        const auto init = file.read({0, 4}) == "OggS" ? FLAC__stream_decoder_init_ogg_stream
                                                      : FLAC__stream_decoder_init_stream;
        if (!m_flac || init(m_flac.get(), readBytes, nullptr, tell, nullptr, nullptr, takeFrame,
                            takeMetadata, takeError, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
            throw std::bad_alloc();
        }
        FLAC__stream_decoder_process_until_end_of_metadata(m_flac.get());
        m_soundStart = decodedBytes();
    }

    /// FFmpeg 5 reads no 32-bit samples. It also takes the sample numbers in early files with
    /// variable blocks for frame numbers.
    bool isBeyondFfmpeg()
    {
        if (!m_info || m_info->min_blocksize == m_info->max_blocksize ||
            m_info->bits_per_sample > 24) {
            return m_info && m_info->bits_per_sample > 24;
        }
        // Some encoders count a short last block there. Then it is libFLAC that misreads the
        // numbers.
        decodeUntil([this] { return m_timeline.has_value(); });
        const SampleRange first = m_lastFrame;
        decodeUntil([&] { return m_lastFrame != first; });
        return m_lastFrame.begin != first.begin + 1;
    }

    /// Reads up to the first frame. Returns false if there is none.
    bool start()
    {
        decodeUntil([this] { return m_timeline.has_value(); });
        if (!m_timeline) {
            return false;
        }
        m_header.likelyLength = m_info ? static_cast<Index>(m_info->total_samples) : 0;
        m_header.origin = m_info ? Container(m_file).origin(m_header.rateHz, m_header.channels)
                                 : Origin{m_file.path()};
        m_header.origin.format =
            SF_FORMAT_FLAC | (m_bits > 16 ? SF_FORMAT_PCM_24 : SF_FORMAT_PCM_16);
        return true;
    }

    std::span<float> next() override
    {
        const Index wanted = valuesPerRead / m_header.channels;
        decodeUntil([&] { return m_timeline->ready() >= wanted; });
        const Index samples = std::min(wanted, m_timeline->ready());
        m_buffer.assign(samples * m_header.channels, 0);
        m_timeline->take(samples, m_buffer, m_header.channels);
        return m_buffer;
    }

    Ending ending() const override
    {
        Ending ending{m_timeline->warnings(), {}, m_timeline->placement()};
        if (const Index gaps = m_timeline->gapSamples(); gaps > 0) {
            ending.warnings.push_back(
                silenceWarning(static_cast<double>(gaps) / m_header.rateHz, true));
        }
        if (m_lastFrame.end < m_header.likelyLength) {
            ending.warnings.emplace_back(cutShortWarning);
        }
        return ending;
    }

private:
    void decodeUntil(const std::function<bool()>& isDone)
    {
        while (!m_hasEnded && !isDone()) {
            decodeMore();
        }
    }

    void decodeMore()
    {
        m_hasEnded =
            FLAC__stream_decoder_process_single(m_flac.get()) == 0 ||
            FLAC__stream_decoder_get_state(m_flac.get()) >= FLAC__STREAM_DECODER_END_OF_STREAM;
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        // libFLAC makes up frames for a few seconds of a gap, and only the last of a call is real.
        if (m_block) {
            m_timeline->add(*std::exchange(m_block, std::nullopt));
            m_followsDamage = false;
        }
        if (m_hasEnded && m_timeline) {
            m_timeline->flush();
        }
    }

    void add(const FLAC__FrameHeader& frame, const FLAC__int32* const* channels)
    {
        const auto first = static_cast<Index>(frame.number.sample_number);
        if (!m_timeline) {
            m_header.rateHz = static_cast<int>(frame.sample_rate);
            m_header.channels = static_cast<int>(frame.channels);
            m_bits = frame.bits_per_sample;
            // Junk after a finished header is damage if it could have held what is missing. Less
            // is the stump of a frame, where a stream was cut.
            m_timeline.emplace(
                Timeline::Rules{.rateHz = std::max(m_header.rateHz, 1),
                                .channels = m_header.channels,
                                .startsAtZero = m_followsDamage && junkCouldHold(first)});
        }
        m_lastFrame = {first, first + frame.blocksize};
        if (std::cmp_not_equal(frame.sample_rate, m_header.rateHz) ||
            std::cmp_not_equal(frame.channels, m_header.channels)) {
            throw FileError(m_file.path(), "cannot be decoded: its rate or channels change midway");
        }
        const float scale = std::ldexp(1.0F, 1 - static_cast<int>(frame.bits_per_sample));
        std::vector<float> interleaved(std::size_t{frame.blocksize} * frame.channels);
        for (std::size_t channel = 0; channel < frame.channels; ++channel) {
            for (std::size_t sample = 0; sample < frame.blocksize; ++sample) {
                interleaved[sample * frame.channels + channel] =
                    static_cast<float>(channels[channel][sample]) * scale;
            }
        }
        m_block = {std::move(interleaved), first, m_followsDamage};
    }

    bool junkCouldHold(Index samples) const
    {
        const double share =
            static_cast<double>(decodedBytes() - m_soundStart) / static_cast<double>(m_file.size());
        return m_info && static_cast<double>(samples) <
                             bitRateSpread * share * static_cast<double>(m_info->total_samples);
    }

    Index decodedBytes() const
    {
        FLAC__uint64 position = 0;
        FLAC__stream_decoder_get_decode_position(m_flac.get(), &position);
        return static_cast<Index>(position);
    }

    static FLAC__StreamDecoderTellStatus tell(const FLAC__StreamDecoder*, FLAC__uint64* position,
                                              void* self)
    {
        *position = static_cast<FlacDecoder*>(self)->m_position;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    /// No exception may pass through libFLAC.
    static bool succeeds(void* self, auto action)
    {
        auto& decoder = *static_cast<FlacDecoder*>(self);
        try {
            action(decoder);
        } catch (...) {
            decoder.m_failure = std::current_exception();
        }
        return !decoder.m_failure;
    }

    static FLAC__StreamDecoderReadStatus readBytes(const FLAC__StreamDecoder*, FLAC__byte* bytes,
                                                   std::size_t* count, void* self)
    {
        const bool read = succeeds(self, [&](FlacDecoder& decoder) {
            // More than the longest frame. Without a header, what has none by then is not FLAC.
            constexpr Index longestSearchBytes = 1 << 22;
            const bool givesUp =
                !decoder.m_info && !decoder.m_timeline && decoder.m_position > longestSearchBytes;
            *count = decoder.m_file.read(
                decoder.m_position, std::as_writable_bytes(std::span(bytes, givesUp ? 0 : *count)));
            decoder.m_position += static_cast<Index>(*count);
        });
        if (!read) {
            return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
        }
        return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderWriteStatus takeFrame(const FLAC__StreamDecoder*,
                                                    const FLAC__Frame* frame,
                                                    const FLAC__int32* const* channels, void* self)
    {
        return succeeds(self, [&](FlacDecoder& decoder) { decoder.add(frame->header, channels); })
                   ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
                   : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }

    static void takeMetadata(const FLAC__StreamDecoder*, const FLAC__StreamMetadata* block,
                             void* self)
    {
        static_cast<FlacDecoder*>(self)->m_info = block->data.stream_info;
    }

    static void takeError(const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* self)
    {
        static_cast<FlacDecoder*>(self)->m_followsDamage = true;
    }

    const OpenFile& m_file;
    Index m_position = 0;
    Index m_soundStart = 0;
    std::exception_ptr m_failure;
    Owned<FLAC__StreamDecoder, FLAC__stream_decoder_delete> m_flac{FLAC__stream_decoder_new()};
    std::optional<FLAC__StreamMetadata_StreamInfo> m_info;
    unsigned m_bits = 0;
    std::optional<Timeline> m_timeline;
    std::optional<Timeline::Block> m_block;
    std::vector<float> m_buffer;
    SampleRange m_lastFrame;
    bool m_followsDamage = false;
    bool m_hasEnded = false;
};

} // namespace

std::unique_ptr<Decoder> flacDecoder(const OpenFile& file, FlacFiles which)
{
    auto decoder = std::make_unique<FlacDecoder>(file);
    const bool isWanted = which == FlacFiles::Any || decoder->isBeyondFfmpeg();
    return isWanted && decoder->start() ? std::move(decoder) : nullptr;
}

} // namespace stemma
