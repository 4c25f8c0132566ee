#include "core/base/Parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <optional>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

// oneTBB rather than OpenMP: a loop ends when its work is done, not when every thread has arrived.
// On a busy machine, OpenMP's barriers made NMF several times slower than one thread alone.
namespace stemma {

namespace {

using tbb::global_control;

std::atomic<bool> helpersGiveWay = false;
thread_local bool isInFullLoop = false;

struct InLoop {
    explicit InLoop(bool isFull) : before(std::exchange(isInFullLoop, isFull)) {}
    ~InLoop() { isInFullLoop = before; }
    bool before;
};

} // namespace

void giveWayToInteraction()
{
    // Elsewhere a priority belongs to the whole process.
#ifdef __linux__
    // A third of a normal share of the processor: enough to go on while other programs are busy.
    constexpr int niceness = 5;
    thread_local bool done = false;
    if (!std::exchange(done, true) && gettid() != getpid()) {
        helpersGiveWay = true;
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
    }
#endif
}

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
    // The outer loop keeps all threads busy, and its tasks keep their data in one core's cache.
    if (isInFullLoop || count == 1) {
        for (Index index = 0; index < count; ++index) {
            progress.report(index, count);
            task(index);
        }
        return;
    }
    const bool isFull = count >= Index{4} * threadCount();
    const auto caller = std::this_thread::get_id();
    std::atomic<Index> begun = 0;
    const auto run = [&](Index index) {
        const Index before = begun++;
        if (std::this_thread::get_id() == caller) {
            progress.report(before, count);
        } else if (helpersGiveWay) {
            giveWayToInteraction();
        }
        const InLoop inLoop(isFull);
        task(index);
    };
    tbb::parallel_for(Index{0}, count, run, tbb::simple_partitioner());
}

void parallelWithProgress(Index count, const std::function<void(Index, const Progress&)>& task,
                          const Progress& progress)
{
    const auto caller = std::this_thread::get_id();
    std::atomic<double> done = 0;
    std::atomic<bool> isCancelled = false;
    parallelFor(count, [&](Index index) {
        double own = 0;
        const auto listen = [&](double fraction) {
            done += fraction - std::exchange(own, fraction);
            try {
                if (std::this_thread::get_id() == caller) {
                    progress.report(done / static_cast<double>(count));
                }
            } catch (const Cancelled&) {
                isCancelled = true;
            }
            return !isCancelled;
        };
        task(index, Progress(listen));
        done += 1 - own;
    });
}

} // namespace stemma
