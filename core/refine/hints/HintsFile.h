#pragma once

#include "core/document/Document.h"

namespace stemma {

/// A JSON file of hints, as docs/hints.md describes it. Throws FileError, which names a wrong
/// field.
class HintsFile {
public:
    HintsFile(const std::filesystem::path& path, const Recording& recording);

    /// Adds the hints, and follows them. Throws Cancelled too.
    [[nodiscard]] Document appliedTo(const Document& document, const Progress& progress = {}) const;

private:
    /// With the name of its source in place of an id.
    std::vector<std::pair<std::string, Hint>> m_hints;
};

} // namespace stemma
