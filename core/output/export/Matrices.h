#pragma once

#include "core/document/Document.h"

namespace stemma {

/// Writes a step's factors, linkage and sources as a NumPy .npz file; docs/files.md lists the
/// arrays. Throws FileError.
void exportMatrices(const Document& document, const Step& step, const std::filesystem::path& path,
                    bool overwrite);

} // namespace stemma
