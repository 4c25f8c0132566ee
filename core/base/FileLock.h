#pragma once

#include <filesystem>

namespace stemma {

/// An exclusive lock among threads, processes and, on a file system that allows it, machines. It
/// ends with its process, however that ends.
class FileLock {
public:
    /// Makes the file if need be. Throws FileError.
    FileLock(const std::filesystem::path& path, bool wait);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    /// False if another holds it, or has just moved or removed the file.
    bool isHeld() const { return m_held; }
    /// Replaces the content of the file.
    void write(std::string_view bytes) const;

private:
    std::filesystem::path m_path;
    int m_descriptor;
    bool m_held = false;
};

} // namespace stemma
