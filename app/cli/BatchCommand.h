#pragma once

#include "app/cli/SeparateCommand.h"

namespace stemma::cli {

/// `separate` on many recordings. Throws if any failed, once all have been tried.
void runBatch(const SeparateCommand& command);

} // namespace stemma::cli
