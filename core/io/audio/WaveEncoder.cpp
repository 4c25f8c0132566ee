#include "core/io/audio/Encoder.h"
#include "core/io/audio/Interleave.h"
#include "core/io/audio/SoundFile.h"

#include <ranges>

namespace stemma {
namespace {

template <std::size_t Bytes, typename Value>
std::string packed(const std::vector<Value>& values)
{
    std::string bytes(Bytes * values.size(), 0);
    for (char* out = bytes.data(); const Value value : values) {
        for (std::size_t place = 0; place < Bytes; ++place) {
            *out++ = static_cast<char>(std::bit_cast<std::uint32_t>(value) >> 8 * place);
        }
    }
    return bytes;
}

std::string joined(const std::vector<std::string>& pieces)
{
    return pieces | std::views::join | std::ranges::to<std::string>();
}

class WaveEncoder : public Encoder {
public:
    explicit WaveEncoder(const SoundShape& shape) : m_shape(shape) {}

    std::string header(const Metadata& metadata) const override
    {
        return joined(waveEnvelopeOf(metadata, m_shape, m_length).before);
    }

    std::string encode(const AudioBlock& block, double gain) override
    {
        m_length += block.columns();
        if (m_shape.isFloat()) {
            return packed<4>(
                interleave(block, [=](float sample) { return static_cast<float>(sample * gain); }));
        }
        const std::vector<int> steps = integerSamples(block, gain, m_shape.bits);
        return m_shape.bits == 16 ? packed<2>(steps) : packed<3>(steps);
    }

    std::string finish(const Metadata& metadata) override
    {
        const std::string padding(m_length * m_shape.frameBytes() % 2, 0);
        return padding + joined(waveEnvelopeOf(metadata, m_shape, m_length).after);
    }

private:
    SoundShape m_shape;
    Index m_length = 0;
};

} // namespace

std::unique_ptr<Encoder> waveEncoder(const SoundShape& shape)
{
    return std::make_unique<WaveEncoder>(shape);
}

} // namespace stemma
