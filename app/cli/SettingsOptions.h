#pragma once

#include "app/cli/Options.h"

namespace stemma::cli {

/// The window and the hop.
void addGridOptions(CLI::App& command, Settings& settings);
/// The preset, and all that overrides it.
void addSettingsOptions(CLI::App& command, Settings& settings);

} // namespace stemma::cli
