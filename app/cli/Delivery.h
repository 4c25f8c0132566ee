#pragma once

#include "app/cli/Terminal.h"
#include "core/export/Export.h"

namespace stemma::cli {

/// What to write of a document. `separate` and `export` share it, and so give the same files.
struct Delivery {
    /// With no folder, no stems are written.
    ExportOptions options;
    std::vector<std::string> only;
    std::optional<std::string> without;
    bool remix = false;
    std::filesystem::path cleanedCopy;
    std::filesystem::path matrices;
    std::filesystem::path project;

    /// Refuses what is sure to be refused later, so that the user need not wait for it.
    void check(const std::filesystem::path& recording) const;

    struct Written {
        ExportResult stems;
        std::vector<std::filesystem::path> all;
    };
    /// Prints any warnings.
    Written write(const Document& document, ProgressLine& line) const;
};

/// One on each line of standard output.
void printPaths(const std::vector<std::filesystem::path>& paths);

/// Times from the command line, by default the recording's ends.
struct TimeRange {
    std::optional<double> startSeconds;
    std::optional<double> endSeconds;

    SampleRange of(const Recording& recording) const;
};

} // namespace stemma::cli
