#include "core/audio/AudioWriter.h"

#include "core/audio/Metadata.h"
#include "core/base/Errors.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

Metadata metadataOf(const Recording& recording)
{
    return recording.origin().metadata ? *recording.origin().metadata : Metadata();
}

int codeOf(SampleFormat format)
{
    switch (format) {
    case SampleFormat::Pcm16:
        return SF_FORMAT_WAV | SF_FORMAT_PCM_16;
    case SampleFormat::Pcm24:
        return SF_FORMAT_WAV | SF_FORMAT_PCM_24;
    case SampleFormat::Flac16:
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
    case SampleFormat::Flac:
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    default:
        return SF_FORMAT_WAV | SF_FORMAT_FLOAT;
    }
}

int codeToHold(SampleFormat format, const Recording& like, Index length)
{
    constexpr Index largestWavDataBytes = (Index{1} << 32) - (1 << 20);
    const int code = codeOf(format);
    const int encoding = code & SF_FORMAT_SUBMASK;
    if (isFlac(code)) {
        return code;
    }
    if (length * like.channels() * sampleBytes(code) > largestWavDataBytes) {
        return SF_FORMAT_RF64 | encoding;
    }
    return hasLayout(metadataOf(like), like.channels()) ? SF_FORMAT_WAVEX | encoding : code;
}

} // namespace

double gainToFit(SampleFormat format, std::span<const float> samples)
{
    const int bits = integerBits(codeOf(format));
    if (bits == 0) {
        return 1;
    }
    const auto [lowest, highest] = std::ranges::minmax(samples);
    const double top = 1 - std::ldexp(1.0, 1 - bits);
    return 1 / std::max({1.0, -static_cast<double>(lowest), highest / top});
}

void requireFormatHolds(SampleFormat format, const Recording& like)
{
    constexpr int mostFlacChannels = 8;
    // Above 65535 Hz, a frame's header counts the rate in tens.
    const bool flacHoldsRate =
        like.rateHz() <= 65'535 || (like.rateHz() <= 655'350 && like.rateHz() % 10 == 0);
    if (isFlac(codeOf(format)) && (like.channels() > mostFlacChannels || !flacHoldsRate)) {
        throw FileError(like.path(),
                        std::format("FLAC cannot hold its {}. Choose a WAV format",
                                    flacHoldsRate ? std::format("{} channels", like.channels())
                                                  : std::format("rate of {} Hz", like.rateHz())));
    }
}

AudioWriter::AudioWriter(const std::filesystem::path& path, SampleFormat format,
                         const Recording& like, SampleRange range)
    : m_output(path), m_format(codeToHold(format, like, range.size())), m_like(like),
      m_firstSample(range.begin)
{
    requireFormatHolds(format, like);
    SF_INFO info{0, like.rateHz(), like.channels(), m_format, 0, 0};
    m_file = openSound(m_output.descriptor(), SFM_WRITE, info);
    if (!m_file) {
        throw FileError(path, std::format("cannot be written: {}", sf_strerror(nullptr)));
    }
    // The PEAK chunk holds the time of day, so equal runs would give different files. RF64 has
    // none, unless it is turned off.
    if ((m_format & SF_FORMAT_TYPEMASK) != SF_FORMAT_RF64) {
        sf_command(m_file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    }
    describe(m_file.get(), metadataOf(like), like.channels(), m_firstSample);
}

void AudioWriter::finish()
{
    closeWritten(std::move(m_file), m_output.target());
    if (isFlac(m_format) &&
        !describeFlac(m_output.temporary(), metadataOf(m_like), m_like.channels(), m_firstSample)) {
        throw writeError(m_output.target());
    }
}

void AudioWriter::write(const AudioBlock& block, double gain)
{
    writeSamples(m_file.get(), m_format, block, gain, m_output.target());
}

} // namespace stemma
