#pragma once

#include "core/base/Errors.h"
#include "core/base/Range.h"

#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace stemma {

/// An open file of the operating system. The standard library has no locks, no reading by position
/// and nothing that libsndfile or libzip can take, so all calls to POSIX for files are behind this
/// header. One that fails leaves its cause for lastSystemError().
class Descriptor {
public:
    enum class Mode { Read, Change, ChangeOrCreate, CreateNew };

    Descriptor(const std::filesystem::path& path, Mode mode);
    /// A new file without a name, which is always written at its end.
    static Descriptor unnamedIn(const std::filesystem::path& folder);
    Descriptor(Descriptor&& other) noexcept : m_number(other.release()) {}
    Descriptor& operator=(Descriptor&&) = delete;
    ~Descriptor() { close(); }

    bool isOpen() const { return m_number >= 0; }
    int number() const { return m_number; }
    /// Another one, which shares the position.
    Descriptor duplicate() const;
    /// Leaves the closing to a library.
    int release() { return std::exchange(m_number, -1); }
    bool close();

    Index size() const;
    Index position() const;
    void rewind() const;
    /// Whether the path still names this file.
    bool isAt(const std::filesystem::path& path) const;

    /// Both return the number of bytes read: 0 at the end, and -1 on failure.
    Index read(std::span<std::byte> bytes) const;
    Index readAt(Index offset, std::span<std::byte> bytes) const;
    bool write(std::span<const std::byte> bytes) const;
    bool writeAt(Index offset, std::span<const std::byte> bytes) const;
    /// Waits until what was written is on the disk.
    bool sync() const;

    /// An exclusive lock, until the file is closed.
    bool lock() const;
    /// False only if another holds it, so true on a file system that has no locks.
    bool tryLock() const;

private:
    explicit Descriptor(int number) : m_number(number) {}

    int m_number;
};

/// Whether this user can make files in a folder that exists.
bool mayWriteIn(const std::filesystem::path& folder);

/// The operating system's words for the call that has just failed.
std::string lastSystemError();
/// These give that as the cause.
FileError readError(const std::filesystem::path& path);
FileError writeError(const std::filesystem::path& path);

} // namespace stemma
