#pragma once

#include "core/output/survey/Catalogue.h"

// Reads Raven's selection tables, Audacity's labels and events.csv. See docs/surveys.md.
namespace stemma {

struct TableRow {
    std::string file; ///< As the table names it, if it does.
    /// Its band is infinite if the table gives none.
    NamedEvent find;
    /// Whether the band is in real hertz, and not in those of a time-expanded file.
    bool hasTrueBand = false;
    std::string otherVerdict{}; ///< A word in that column which means neither yes nor no.
};

/// Throws FileError.
void forEachRowOf(const std::filesystem::path& table,
                  const std::function<void(const TableRow&)>& take);

/// A row's recording is looked for among these files and folders, and then near the table. A table
/// that gives no clue is of the `fallback`. A recording that is not found has no path. Throws
/// FileError, or Cancelled.
Catalogue readTable(const std::filesystem::path& table,
                    const std::vector<std::filesystem::path>& recordings,
                    const Progress& progress = {}, const std::filesystem::path& fallback = {});

} // namespace stemma
