#pragma once

#include "app/cli/Outputs.h"
#include "core/io/audio/Area.h"

namespace stemma::cli {

struct ExportCommand {
    std::filesystem::path project;
    std::filesystem::path recording; ///< Empty to look where the project says.
    AreaRequest time;
    Outputs outputs;

    void run() const;
};

} // namespace stemma::cli
