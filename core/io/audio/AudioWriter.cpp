#include "core/io/audio/AudioWriter.h"

#include "core/io/audio/Encoder.h"
#include "core/io/metadata/Inherited.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

/// As a SoundShape has them.
int bitsOf(SampleFormat format)
{
    if (format == SampleFormat::Float) {
        return 32;
    }
    return format == SampleFormat::Pcm16 || format == SampleFormat::Flac16 ? 16 : 24;
}

} // namespace

double gainToFit(SampleFormat format, std::span<const float> samples)
{
    if (format == SampleFormat::Float) {
        return 1;
    }
    const auto [lowest, highest] = std::ranges::minmax(samples);
    const double top = 1 - std::ldexp(1.0, 1 - bitsOf(format));
    return 1 / std::max({1.0, -static_cast<double>(lowest), highest / top});
}

void requireFormatHolds(SampleFormat format, const Recording& like)
{
    constexpr int mostFlacChannels = 8;
    // Above 65535 Hz, a frame's header counts the rate in tens.
    const bool flacHoldsRate =
        like.rateHz() <= 65'535 || (like.rateHz() <= 655'350 && like.rateHz() % 10 == 0);
    if (isFlac(format) && (like.channels() > mostFlacChannels || !flacHoldsRate)) {
        throw FileError(like.path(),
                        std::format("FLAC cannot hold its {}. Choose a WAV format",
                                    flacHoldsRate ? std::format("{} channels", like.channels())
                                                  : std::format("rate of {} Hz", like.rateHz())));
    }
}

AudioWriter::AudioWriter(const std::filesystem::path& path, SampleFormat format,
                         const Recording& like, SampleRange range)
    : m_output(path), m_like(like), m_range(range)
{
    requireFormatHolds(format, like);
    const SoundShape shape{like.rateHz(), like.channels(), bitsOf(format), range.size()};
    m_encoder = isFlac(format) ? flacEncoder(shape) : waveEncoder(shape);
    append(m_encoder->header(metadata()));
}

AudioWriter::~AudioWriter() = default;

void AudioWriter::write(const AudioBlock& block, double gain)
{
    append(m_encoder->encode(block, gain));
}

void AudioWriter::finish()
{
    const Metadata inherited = metadata();
    append(m_encoder->finish(inherited));
    m_output.writeAt(0, m_encoder->header(inherited));
    m_output.close();
    m_encoder.reset();
}

Metadata AudioWriter::metadata() const
{
    const auto& whole = m_like.origin().metadata;
    return whole ? inheritedMetadata(*whole, m_range, m_like.length(), m_like.rateHz())
                 : Metadata();
}

void AudioWriter::append(std::string_view bytes)
{
    m_output.writeAt(m_writtenBytes, bytes);
    m_writtenBytes += std::ssize(bytes);
}

} // namespace stemma
