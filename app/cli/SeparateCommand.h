#pragma once

#include "core/pipeline/Export.h"
#include "core/pipeline/Settings.h"

namespace stemma::cli {

struct SeparateCommand {
    std::filesystem::path input;
    Settings settings;
    ExportOptions output;
    bool json = false;

    void run() const;
};

} // namespace stemma::cli
