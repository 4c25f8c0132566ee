#include "core/audio/AudioWriter.h"

#include "core/base/Errors.h"

#include <fmt/core.h>

#include <cerrno>
#include <cmath>

namespace stemma {
namespace {

constexpr Index largestWavDataBytes = (Index{1} << 32) - (1 << 16);

int bitsOf(SampleFormat format)
{
    if (format == SampleFormat::Float) {
        return 32;
    }
    return format == SampleFormat::Pcm16 ? 16 : 24;
}

double stepsToFullScale(SampleFormat format)
{
    return std::ldexp(1.0, bitsOf(format) - 1);
}

int containerOf(SampleFormat format, const Recording& like)
{
    if (format == SampleFormat::Flac) {
        return SF_FORMAT_FLAC;
    }
    const Index bytes = like.length() * like.channels() * bitsOf(format) / 8;
    return bytes > largestWavDataBytes ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
}

int encodingOf(SampleFormat format)
{
    if (format == SampleFormat::Float) {
        return SF_FORMAT_FLOAT;
    }
    return format == SampleFormat::Pcm16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
}

template <typename Convert>
auto interleave(const AudioBlock& block, Convert convert)
{
    std::vector<decltype(convert(0.0F))> values(block.cells().size());
    for (Index channel = 0; channel < block.rows(); ++channel) {
        const auto samples = block.row(channel);
        for (Index sample = 0; sample < block.columns(); ++sample) {
            values[sample * block.rows() + channel] = convert(samples[sample]);
        }
    }
    return values;
}

} // namespace

const char* fileExtension(SampleFormat format)
{
    return format == SampleFormat::Flac ? ".flac" : ".wav";
}

double gainToFit(SampleFormat format, std::span<const float> samples)
{
    if (format == SampleFormat::Float) {
        return 1;
    }
    const auto [lowest, highest] = std::ranges::minmax(samples);
    const double top = 1 - 1 / stepsToFullScale(format);
    return 1 / std::max({1.0, -static_cast<double>(lowest), highest / top});
}

AudioWriter::AudioWriter(const std::filesystem::path& path, SampleFormat format,
                         const Recording& like)
    : m_output(path), m_format(format)
{
    const int container = containerOf(format, like);
    SF_INFO info{};
    info.samplerate = like.rateHz();
    info.channels = like.channels();
    info.format = container | encodingOf(format);
    if (sf_format_check(&info) == SF_FALSE) {
        throw FileError(path, fmt::format("this format cannot hold {} channels", info.channels));
    }
    m_file.reset(sf_open_fd(m_output.descriptor(), SFM_WRITE, &info, SF_FALSE));
    if (!m_file) {
        throw FileError(path, fmt::format("cannot be written: {}", sf_strerror(nullptr)));
    }
    // The PEAK chunk holds the time of day, so equal runs would give different files.
    if (container == SF_FORMAT_WAV) {
        sf_command(m_file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    }
}

void AudioWriter::write(const AudioBlock& block, double gain)
{
    Index written = 0;
    if (m_format == SampleFormat::Float) {
        const auto values =
            interleave(block, [gain](float sample) { return static_cast<float>(sample * gain); });
        written = sf_writef_float(m_file.get(), values.data(), block.columns());
    } else {
        // libsndfile's own conversion wraps round, and does not restore what it read.
        const double steps = stepsToFullScale(m_format);
        const int padding = 1 << (32 - bitsOf(m_format));
        const auto values = interleave(block, [&](float sample) {
            const double step = std::clamp(std::rint(sample * gain * steps), -steps, steps - 1);
            return static_cast<int>(step) * padding;
        });
        written = sf_writef_int(m_file.get(), values.data(), block.columns());
    }
    if (written != block.columns() || sf_error(m_file.get()) != SF_ERR_NO_ERROR) {
        throw FileError(m_output.target(),
                        fmt::format("cannot be written: {}", sf_strerror(m_file.get())));
    }
}

void AudioWriter::finish()
{
    // Closing writes FLAC's last block, and libsndfile does not report it if the disk is full.
    errno = 0;
    if (sf_close(m_file.release()) != 0 || errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
        throw FileError(m_output.target(), "cannot be written: " + lastSystemError());
    }
}

} // namespace stemma
