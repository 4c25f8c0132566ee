#pragma once

#include "core/document/Remix.h"

namespace stemma {

/// With its dot: the recording's own, unless its sound is compressed lossily.
std::string cleanedCopyExtension(const Recording& recording);

/// Writes a remix that can take the recording's place in an edit. An uncompressed file is copied
/// byte for byte, with all its metadata, and only the samples that differ are replaced, and any
/// loudness that was measured of them. FLAC stays FLAC at its depth, and anything else becomes a
/// WAV. Nothing is rescaled. Returns the number of samples that clipped. Throws FileError, or
/// Cancelled.
Index saveCleanedCopy(const Document& document, const Gains& gains,
                      const std::filesystem::path& path, bool overwrite,
                      const Progress& progress = {});

} // namespace stemma
