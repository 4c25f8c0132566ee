#pragma once

#include "app/cli/Delivery.h"
#include "core/audio/AreaRequest.h"

namespace stemma::cli {

struct ExportCommand {
    std::filesystem::path project;
    std::filesystem::path recording; ///< Empty to look where the project says.
    AreaRequest time;
    Delivery delivery;

    void run() const;
};

} // namespace stemma::cli
