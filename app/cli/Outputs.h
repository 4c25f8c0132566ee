#pragma once

#include "app/cli/Terminal.h"
#include "core/output/export/Order.h"

namespace stemma::cli {

/// What to write of a document. `separate` and `export` share it, and so give the same files.
struct Outputs {
    /// With no folder, it is left out.
    Order order;
    std::filesystem::path cleanedCopy;
    std::filesystem::path matrices;
    std::filesystem::path project;
    std::filesystem::path sound; ///< Of the one source that the order names.
    /// So much room tone goes into the folder, in place of what the order asks for.
    std::optional<double> roomToneSeconds;

    /// Refuses what is sure to be refused later, so that the user need not wait for it.
    void check(const Recording& recording) const;

    /// Prints any warnings.
    Fulfilment write(const Document& separated, ProgressLine& line) const;
};

/// One on each line of standard output.
void printPaths(const std::vector<std::filesystem::path>& paths);

} // namespace stemma::cli
