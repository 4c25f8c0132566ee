#pragma once

#include "core/io/files/Descriptor.h"

#include <filesystem>
#include <optional>
#include <string>
#include <thread>

namespace stemma {

/// A lock for file systems that have none. Whoever makes the file holds it, and changes it every
/// second. One that stays the same for ten seconds was left by a killed process, and is taken over.
/// Those who wait time that themselves, so the machines' clocks need not agree.
class Lease {
public:
    /// Waits for any other holder. Throws FileError.
    explicit Lease(std::filesystem::path path);
    ~Lease();

    /// False if the file's folder has gone.
    bool isHeld() const { return m_renewal.joinable(); }

private:
    bool isOwn() const;
    void renewUntil(const std::stop_token& released) const;

    std::filesystem::path m_path;
    std::string m_holder;
    std::jthread m_renewal;
};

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
