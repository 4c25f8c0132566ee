#include "core/base/Memory.h"

#include "core/base/Errors.h"

#include <sys/resource.h>
#include <unistd.h>

#include <format>
#include <fstream>

namespace stemma {
namespace {

namespace fs = std::filesystem;

struct Version {
    const char* mount;
    const char* limitFile;
    /// What all of the group's processes hold, less the cache of files, which gives way.
    const char* usageKey;
};
constexpr Version first{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"};
constexpr Version second{"sys/fs/cgroup", "memory.max", "anon"};

Index usageOf(const fs::path& group, const Version& version)
{
    std::ifstream statistics(group / "memory.stat");
    std::string key;
    for (Index bytes = 0; statistics >> key >> bytes;) {
        if (key == version.usageKey) {
            return bytes;
        }
    }
    return 0;
}

// In a container, the group's path is often the host's, and only the top of the mount exists.
Index leftUnder(fs::path group, const Version& version, const fs::path& root, Index most)
{
    for (;; group = group.parent_path()) {
        const fs::path folder = root / version.mount / group;
        // Version 1 spells "no limit" as nearly 2^63, and version 2 as "max".
        if (Index limit = 0;
            std::ifstream(folder / version.limitFile) >> limit && limit < Index{1} << 60) {
            most = std::min(most, limit - usageOf(folder, version));
        }
        if (group.empty()) {
            return most;
        }
    }
}

} // namespace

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

Index memoryLeftInControlGroups(Index most, const fs::path& root)
{
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                                 std::getline(groups, controllers, ':') &&
                                                 std::getline(groups, group);) {
        if (controllers.empty() || controllers.contains("memory")) {
            most = leftUnder(fs::path(group).relative_path(), controllers.empty() ? second : first,
                             root, most);
        }
    }
    return most;
}

} // namespace stemma
