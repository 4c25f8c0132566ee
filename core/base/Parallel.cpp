#include "core/base/Parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <optional>
#include <thread>

// oneTBB rather than OpenMP: a loop ends when its work is done, not when every thread has arrived.
// On a busy machine, OpenMP's barriers made NMF several times slower than one thread alone.
namespace stemma {

using tbb::global_control;

void setThreadCount(int threads)
{
    static std::optional<global_control> limit;
    limit.emplace(global_control::max_allowed_parallelism, threads);
}

int threadCount()
{
    return static_cast<int>(global_control::active_value(global_control::max_allowed_parallelism));
}

void parallelFor(Index count, const std::function<void(Index)>& task, const Progress& progress)
{
    const auto caller = std::this_thread::get_id();
    std::atomic<Index> begun = 0;
    const auto run = [&](Index index) {
        const Index before = begun++;
        if (std::this_thread::get_id() == caller) {
            progress.report(before, count);
        }
        task(index);
    };
    tbb::parallel_for(Index{0}, count, run, tbb::simple_partitioner());
}

} // namespace stemma
