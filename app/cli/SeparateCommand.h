#pragma once

#include "app/cli/Delivery.h"
#include "core/audio/AreaRequest.h"
#include "core/sounds/Search.h"

namespace stemma::cli {

struct SeparateCommand {
    std::vector<std::filesystem::path> inputs;
    Settings settings;
    AreaRequest area;
    std::filesystem::path hints;
    std::vector<SavedSound> sounds;
    Delivery delivery;
    bool subfolders = false;
    bool skipExisting = false;
    bool json = false;

    void run() const;
};

} // namespace stemma::cli
