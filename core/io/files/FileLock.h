#pragma once

#include "core/io/files/Descriptor.h"
#include "core/io/files/Lease.h"

#include <optional>

namespace stemma {

/// An exclusive lock among threads, processes and machines. It ends with its process, however that
/// ends: at once where the file system has locks, and otherwise as a Lease does.
class FileLock {
public:
    /// Makes the file and its folder, and waits for any other holder. Throws FileError.
    explicit FileLock(std::filesystem::path path);
    /// Removes the file.
    ~FileLock();

private:
    /// False if the last holder removed the file or its folder meanwhile.
    bool acquire();

    std::filesystem::path m_path;
    std::optional<Descriptor> m_locked;
    std::optional<Lease> m_lease;
};

} // namespace stemma
