#pragma once

#include "core/base/Range.h"

#include <filesystem>

namespace stemma {

/// The bytes that Linux's control groups still let this process take, or `most` if that is less. A
/// container, a Slurm job or a systemd slice can set a limit on any group above the process's own,
/// in either version of control groups. `root` is where /proc and /sys are.
Index memoryLeftInControlGroups(Index most, const std::filesystem::path& root = "/");

} // namespace stemma
