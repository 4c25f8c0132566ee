#include "core/audio/AudioWriter.h"

#include "core/base/Errors.h"

#include <fmt/core.h>

#include <cmath>

namespace stemma {
namespace {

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

bool isWav(int code)
{
    return (code & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV;
}

int codeToHold(SampleFormat format, Index values)
{
    constexpr Index largestWavDataBytes = (Index{1} << 32) - (1 << 20);
    const int code = codeOf(format);
    const int bytesPerValue = format == SampleFormat::Float ? 4 : integerBits(code) / 8;
    return isWav(code) && values * bytesPerValue > largestWavDataBytes
               ? SF_FORMAT_RF64 | (code & SF_FORMAT_SUBMASK)
               : code;
}

void describe(SNDFILE* file, const Origin& origin, Index firstSample)
{
    if (origin.timeReference) {
        const std::uint64_t time = *origin.timeReference + firstSample;
        SF_BROADCAST_INFO broadcast{};
        broadcast.time_reference_low = static_cast<std::uint32_t>(time);
        broadcast.time_reference_high = static_cast<std::uint32_t>(time >> 32U);
        sf_command(file, SFC_SET_BROADCAST_INFO, &broadcast, sizeof(broadcast));
    }
    for (const auto& [tag, text] : origin.tags) {
        sf_set_string(file, tag, text.c_str());
    }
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

AudioWriter::AudioWriter(const std::filesystem::path& path, SampleFormat format,
                         const Recording& like, SampleRange range)
    : m_output(path), m_format(codeToHold(format, range.size() * like.channels()))
{
    SF_INFO info{0, like.rateHz(), like.channels(), m_format, 0, 0};
    if (sf_format_check(&info) == SF_FALSE) {
        throw FileError(path, fmt::format("this format cannot hold {} channels", info.channels));
    }
    m_file.reset(sf_open_fd(m_output.descriptor(), SFM_WRITE, &info, SF_FALSE));
    if (!m_file) {
        throw FileError(path, fmt::format("cannot be written: {}", sf_strerror(nullptr)));
    }
    // The PEAK chunk holds the time of day, so equal runs would give different files.
    if (isWav(m_format)) {
        sf_command(m_file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    }
    describe(m_file.get(), like.origin(), range.begin);
}

void AudioWriter::write(const AudioBlock& block, double gain)
{
    writeSamples(m_file.get(), m_format, block, gain, m_output.target());
}

} // namespace stemma
