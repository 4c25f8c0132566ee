#pragma once

#include "core/document/Document.h"

namespace stemma {

/// Writes a layer's factors, linkage and sources as a NumPy .npz file; docs/files.md lists the
/// arrays. Throws FileError.
void exportMatrices(const Document& document, const Layer& layer, const std::filesystem::path& path,
                    bool overwrite);

} // namespace stemma
