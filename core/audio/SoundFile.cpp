#include "core/audio/SoundFile.h"

#include "core/audio/Interleave.h"
#include "core/base/AtomicFile.h"
#include "core/base/Errors.h"

#include <cerrno>
#include <cmath>

namespace stemma {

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

void writeSamples(SNDFILE* file, int format, const AudioBlock& block, double gain,
                  const std::filesystem::path& path)
{
    Index written = 0;
    if (const int bits = integerBits(format)) {
        // libsndfile's own conversion wraps round, and does not restore what it read.
        const double steps = std::ldexp(1.0, bits - 1);
        const int padding = 1 << (32 - bits);
        const auto values = interleave(block, [&](float sample) {
            const double step = std::clamp(std::rint(sample * gain * steps), -steps, steps - 1);
            return static_cast<int>(step) * padding;
        });
        written = sf_writef_int(file, values.data(), block.columns());
    } else {
        const auto values =
            interleave(block, [gain](float sample) { return static_cast<float>(sample * gain); });
        written = sf_writef_float(file, values.data(), block.columns());
    }
    if (written != block.columns() || sf_error(file) != SF_ERR_NO_ERROR) {
        throw FileError(path, std::string("cannot be written: ") + sf_strerror(file));
    }
}

void closeWritten(SoundFile file, const std::filesystem::path& path)
{
    // Closing writes FLAC's last block, and libsndfile does not report it if the disk is full.
    errno = 0;
    if (sf_close(file.release()) != 0 || errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
        throw FileError(path, "cannot be written: " + lastSystemError());
    }
}

} // namespace stemma
