#pragma once

#include "core/base/Progress.h"
#include "core/base/Range.h"

#include <functional>

namespace stemma {

/// Limits the threads of all work. The default is one per core.
void setThreadCount(int threads);
int threadCount();

/// For good, lets the calling thread and those that help in loops give way to the process's main
/// thread and its sound.
void giveWayToInteraction();

/// Runs `task` for 0 to `count` - 1, in any order, and rethrows the first exception.
/// Callers split work by the size of their data, never by the thread count, and combine results
/// in task order. That is why the thread count cannot change a byte of any output.
void parallelFor(Index count, const std::function<void(Index)>& task,
                 const Progress& progress = {});

/// The same for tasks that take long. Each gets a progress of its own, which any thread may use.
void parallelWithProgress(Index count, const std::function<void(Index, const Progress&)>& task,
                          const Progress& progress);

} // namespace stemma
