#include "core/io/audio/Encoder.h"
#include "core/io/audio/SoundFile.h"
#include "core/io/metadata/Flac.h"

#include <FLAC/stream_encoder.h>

#include <utility>

namespace stemma {
namespace {

class FlacEncoder : public Encoder {
public:
    explicit FlacEncoder(const SoundShape& shape) : m_shape(shape)
    {
        require(m_encoder != nullptr);
        FLAC__stream_encoder_set_sample_rate(m_encoder.get(), shape.rateHz);
        FLAC__stream_encoder_set_channels(m_encoder.get(), shape.channels);
        FLAC__stream_encoder_set_bits_per_sample(m_encoder.get(), shape.bits);
        require(FLAC__stream_encoder_init_stream(m_encoder.get(), write, seek, tell, nullptr,
                                                 this) == FLAC__STREAM_ENCODER_INIT_STATUS_OK);
    }

    std::string header(const Metadata& metadata) const override
    {
        // The word fLaC and the block of the stream's format. libFLAC's empty comments follow.
        constexpr std::size_t formatBytes = 42;
        return m_header.substr(0, formatBytes) + flacBlocksOf(metadata, m_shape);
    }

    std::string encode(const AudioBlock& block, double gain) override
    {
        require(FLAC__stream_encoder_process_interleaved(
                    m_encoder.get(), integerSamples(block, gain, m_shape.bits).data(),
                    block.columns()) != 0);
        return std::exchange(m_frames, {});
    }

    std::string finish(const Metadata& /*metadata*/) override
    {
        require(FLAC__stream_encoder_finish(m_encoder.get()) != 0);
        return std::exchange(m_frames, {});
    }

private:
    /// With a shape that it can hold and no file, only memory can fail.
    static void require(bool done)
    {
        if (!done) {
            throw std::bad_alloc();
        }
    }

    static FLAC__StreamEncoderWriteStatus write(const FLAC__StreamEncoder*, const FLAC__byte* data,
                                                std::size_t size, std::uint32_t samples,
                                                std::uint32_t, void* self)
    try {
        auto& encoder = *static_cast<FlacEncoder*>(self);
        const std::string_view bytes(reinterpret_cast<const char*>(data), size);
        if (samples > 0) {
            encoder.m_frames += bytes;
        } else {
            encoder.m_header.replace(encoder.m_headerPosition, size, bytes);
            encoder.m_headerPosition += size;
        }
        return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
    } catch (const std::bad_alloc&) {
        return FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
    }

    // libFLAC uses these two only to complete the header.
    static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder*, FLAC__uint64 offset,
                                              void* self)
    {
        static_cast<FlacEncoder*>(self)->m_headerPosition = offset;
        return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder*, FLAC__uint64* offset,
                                              void* self)
    {
        *offset = static_cast<FlacEncoder*>(self)->m_headerPosition;
        return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
    }

    SoundShape m_shape;
    std::string m_header;
    std::size_t m_headerPosition = 0;
    std::string m_frames;
    Owned<FLAC__StreamEncoder, FLAC__stream_encoder_delete> m_encoder{FLAC__stream_encoder_new()};
};

} // namespace

std::unique_ptr<Encoder> flacEncoder(const SoundShape& shape)
{
    return std::make_unique<FlacEncoder>(shape);
}

} // namespace stemma
