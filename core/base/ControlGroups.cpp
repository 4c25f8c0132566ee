#include "core/base/ControlGroups.h"

#include <algorithm>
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
