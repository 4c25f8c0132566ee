#pragma once

#include <filesystem>

namespace stemma::cli {

struct EvaluateCommand {
    std::filesystem::path mixture;
    std::filesystem::path references;
    std::filesystem::path estimates;
    bool merge = false;
    bool json = false;

    void run() const;
};

} // namespace stemma::cli
