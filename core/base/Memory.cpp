#include "core/base/Memory.h"

#include "core/base/ControlGroups.h"
#include "core/base/Errors.h"

#include <sys/resource.h>
#include <unistd.h>

#include <format>
#include <fstream>

namespace stemma {

Index availableMemory()
{
    const Index pageBytes = sysconf(_SC_PAGESIZE);
    Index mappedPages = 0;
    Index residentPages = 0;
    std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;

    Index available =
        memoryLeftInControlGroups((sysconf(_SC_PHYS_PAGES) - residentPages) * pageBytes);
    for (const auto& [resource, usedPages] :
         {std::pair{RLIMIT_AS, mappedPages}, {RLIMIT_DATA, residentPages}}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            available =
                std::min(available, static_cast<Index>(limit.rlim_cur) - usedPages * pageBytes);
        }
    }
    return std::max<Index>(available, 0);
}

void requireMemory(double bytes, const std::filesystem::path& recording)
{
    if (const auto available = static_cast<double>(availableMemory()); bytes > available) {
        throw FileError(recording,
                        std::format("needs about {:.0f} MB of memory with these settings, and "
                                    "{:.0f} MB are available. A part of it, fewer components or "
                                    "a longer hop need less",
                                    bytes / 1e6, available / 1e6));
    }
}

} // namespace stemma
