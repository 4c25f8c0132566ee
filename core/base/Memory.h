#pragma once

#include "core/base/Range.h"

#include <filesystem>

namespace stemma {

/// The cause to give for std::bad_alloc.
inline constexpr const char* outOfMemory =
    "there is not enough memory for this recording with these settings";

/// The bytes that this process can still take: the machine's memory less what it holds, or less
/// under `ulimit -v`, `ulimit -d` or a control group's limit.
Index availableMemory();

/// Throws FileError, which names the recording and both amounts, if these bytes are not available.
void requireMemory(double bytes, const std::filesystem::path& recording);

/// The bytes that Linux's control groups still let this process take, or `most` if that is less. A
/// container, a Slurm job or a systemd slice can set a limit on any group above the process's own,
/// in either version of control groups. `root` is where /proc and /sys are.
Index memoryLeftInControlGroups(Index most, const std::filesystem::path& root = "/");

} // namespace stemma
