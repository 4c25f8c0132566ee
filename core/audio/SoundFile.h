#pragma once

#include "core/audio/Recording.h"

#include <sndfile.h>

namespace stemma {

struct CloseSoundFile {
    void operator()(SNDFILE* file) const { sf_close(file); }
};

/// An open libsndfile handle.
using SoundFile = std::unique_ptr<SNDFILE, CloseSoundFile>;

/// The bits of a libsndfile format's samples if they are plain integers, or else 0.
int integerBits(int format);

/// Writes at the file's position. Integers are rounded to the nearest step, and never wrap.
/// Throws FileError, which names `path`.
void writeSamples(SNDFILE* file, int format, const AudioBlock& block, double gain,
                  const std::filesystem::path& path);

/// Throws FileError if the last of the file could not be written.
void closeWritten(SoundFile file, const std::filesystem::path& path);

} // namespace stemma
