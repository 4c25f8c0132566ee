#pragma once

#include "app/cli/Outputs.h"
#include "core/refine/Separate.h"

namespace stemma::cli {

struct SeparateCommand {
    std::vector<std::filesystem::path> inputs;
    Recipe recipe;
    std::filesystem::path hints;
    std::filesystem::path stems;
    std::vector<int> tracks;
    Outputs outputs;
    bool subfolders = false;
    bool skipExisting = false;
    bool json = false;

    void run() const;
};

} // namespace stemma::cli
