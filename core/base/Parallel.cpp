#include "core/base/Parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>

namespace stemma {

void setThreadCount(int threads)
{
    omp_set_num_threads(threads);
}

int threadCount()
{
    return omp_get_max_threads();
}

void parallelFor(Index count, const std::function<void(Index)>& task, const Progress& progress)
{
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (Index index = 0; index < count; ++index) {
        if (failed) {
            continue;
        }
        // An exception that left the loop would end the process.
        try {
            if (omp_get_thread_num() == 0) {
                progress.report(index, count);
            }
            task(index);
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace stemma
