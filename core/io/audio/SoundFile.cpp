#include "core/io/audio/SoundFile.h"

#include "core/base/Errors.h"
#include "core/io/audio/Interleave.h"

#include <bit>
#include <cmath>
#include <mutex>

namespace stemma {

SoundFile openSound(const Descriptor& descriptor, int mode, SF_INFO& info)
{
    // Opening writes to libsndfile's globals.
    static std::mutex opening;
    const std::scoped_lock lock(opening);
    descriptor.rewind();
    // By descriptor, because it would guess from an extension and take "-" for a pipe. It gets one
    // of its own, which it closes on failure even when told not to.
    return SoundFile(sf_open_fd(descriptor.duplicate().release(), mode, &info, SF_TRUE));
}

int integerBits(int format)
{
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
        return 8;
    case SF_FORMAT_PCM_16:
        return 16;
    case SF_FORMAT_PCM_24:
        return 24;
    case SF_FORMAT_PCM_32:
        return 32;
    default:
        return 0;
    }
}

int sampleBytes(int format)
{
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
        return 1;
    case SF_FORMAT_FLOAT:
        return 4;
    case SF_FORMAT_DOUBLE:
        return 8;
    default:
        return integerBits(format) / 8;
    }
}

BareSamples BareSamples::of(SNDFILE* file, SF_INFO info, const Descriptor& descriptor)
{
    sf_seek(file, 0, SEEK_SET);
    const bool swapped = sf_command(file, SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
    const bool big = swapped == (std::endian::native == std::endian::little);
    info.format = SF_FORMAT_RAW | (info.format & SF_FORMAT_SUBMASK) |
                  (big ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
    return {info, descriptor.position()};
}

SoundFile BareSamples::open(const Descriptor& descriptor, int mode) const
{
    SF_INFO wanted = info;
    SoundFile file = openSound(descriptor, mode, wanted);
    sf_count_t offset = offsetBytes;
    const bool placed =
        file && sf_command(file.get(), SFC_SET_RAW_START_OFFSET, &offset, sizeof(offset)) == 0 &&
        sf_seek(file.get(), 0, SEEK_SET) == 0;
    return placed ? std::move(file) : nullptr;
}

std::vector<int> integerSamples(const AudioBlock& block, double gain, int bits)
{
    const double steps = std::ldexp(1.0, bits - 1);
    return interleave(block, [=](float sample) {
        return static_cast<int>(std::clamp(std::rint(sample * gain * steps), -steps, steps - 1));
    });
}

void writeSamples(SNDFILE* file, int format, const AudioBlock& block,
                  const std::filesystem::path& path)
{
    Index written = 0;
    if (const int bits = integerBits(format)) {
        // libsndfile's own conversion wraps round, and does not restore what it read.
        std::vector<int> values = integerSamples(block, 1, bits);
        std::ranges::for_each(values, [bits](int& value) { value <<= 32 - bits; });
        written = sf_writef_int(file, values.data(), block.columns());
    } else {
        // libsndfile would look a louder sample up beyond the end of its tables for A-law and
        // mu-law.
        const float limit = sampleBytes(format) == 1 ? 1 : HUGE_VALF;
        const auto values =
            interleave(block, [=](float sample) { return std::clamp(sample, -limit, limit); });
        written = sf_writef_float(file, values.data(), block.columns());
    }
    if (written != block.columns() || sf_error(file) != SF_ERR_NO_ERROR) {
        throw FileError(path, std::string("cannot be written: ") + sf_strerror(file));
    }
}

} // namespace stemma
