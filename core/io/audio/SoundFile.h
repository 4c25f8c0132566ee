#pragma once

#include "core/base/Owned.h"
#include "core/io/audio/Recording.h"

#include <sndfile.h>

namespace stemma {

/// An open libsndfile handle.
using SoundFile = Owned<SNDFILE, sf_close>;

/// Opens from the start of the file, and leaves the descriptor open. Null if that fails.
SoundFile openSound(const Descriptor& descriptor, int mode, SF_INFO& info);

inline bool isFlac(int format)
{
    return (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
}

/// The bits of a libsndfile format's samples if they are plain integers, or else 0.
int integerBits(int format);
/// The bytes that each sample takes in a file, or 0 if the encoding packs several together.
int sampleBytes(int format);

/// The samples of an uncompressed file, as data without a header. They run to the end of the file,
/// whatever the header says, and writing them leaves all else alone.
struct BareSamples {
    SF_INFO info;
    Index offsetBytes;

    /// Moves the position of the file, which was opened on this descriptor.
    static BareSamples of(SNDFILE* file, SF_INFO info, const Descriptor& descriptor);
    /// Null if that fails.
    SoundFile open(const Descriptor& descriptor, int mode) const;
};

/// Interleaved. They are rounded to the nearest step, and never wrap.
std::vector<int> integerSamples(const AudioBlock& block, double gain, int bits);

/// Writes at the file's position. Throws FileError, which names `path`.
void writeSamples(SNDFILE* file, int format, const AudioBlock& block,
                  const std::filesystem::path& path);

} // namespace stemma
