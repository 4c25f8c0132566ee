#pragma once

#include "core/dsp/IdealMasks.h"
#include "core/output/export/Export.h"

namespace stemma::cli {

struct IdealCommand {
    std::filesystem::path mixture;
    std::filesystem::path references;
    IdealMask mask = IdealMask::Binary;
    /// Only its window and hop matter.
    Settings settings;
    ExportOptions options;

    void run() const;
};

} // namespace stemma::cli
