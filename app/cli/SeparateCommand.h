#pragma once

#include "app/cli/Delivery.h"

namespace stemma::cli {

struct SeparateCommand {
    std::filesystem::path input;
    Settings settings;
    TimeRange time;
    std::optional<double> lowHz;
    std::optional<double> highHz;
    std::vector<int> channels; ///< From 1; all if empty.
    Delivery delivery;
    bool json = false;

    void run() const;
};

} // namespace stemma::cli
