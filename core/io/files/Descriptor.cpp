#include "core/io/files/Descriptor.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace stemma {

Descriptor::Descriptor(const std::filesystem::path& path, Mode mode)
{
    constexpr std::array flagsOfMode{O_RDONLY, O_RDWR, O_RDWR | O_CREAT, O_RDWR | O_CREAT | O_EXCL};
    m_number = open(path.c_str(), flagsOfMode.at(std::to_underlying(mode)) | O_CLOEXEC, 0666);
}

Descriptor Descriptor::unnamedIn(const std::filesystem::path& folder)
{
    std::string name = (folder / "stemma-XXXXXX").string();
    Descriptor file(mkostemp(name.data(), O_CLOEXEC | O_APPEND));
    if (file.isOpen()) {
        unlink(name.c_str());
    }
    return file;
}

Descriptor Descriptor::duplicate() const
{
    return Descriptor(fcntl(m_number, F_DUPFD_CLOEXEC, 0));
}

bool Descriptor::close()
{
    return !isOpen() || ::close(release()) == 0;
}

Index Descriptor::size() const
{
    struct stat status{};
    fstat(m_number, &status);
    return status.st_size;
}

Index Descriptor::position() const
{
    return lseek(m_number, 0, SEEK_CUR);
}

void Descriptor::rewind() const
{
    lseek(m_number, 0, SEEK_SET);
}

bool Descriptor::isAt(const std::filesystem::path& path) const
{
    struct stat own{};
    struct stat named{};
    return fstat(m_number, &own) == 0 && stat(path.c_str(), &named) == 0 &&
           own.st_ino == named.st_ino;
}

Index Descriptor::read(std::span<std::byte> bytes) const
{
    return ::read(m_number, bytes.data(), bytes.size());
}

Index Descriptor::readAt(Index offset, std::span<std::byte> bytes) const
{
    return pread(m_number, bytes.data(), bytes.size(), offset);
}

bool Descriptor::write(std::span<const std::byte> bytes) const
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_number, bytes.data(), bytes.size());
        if (written < 0) {
            return false;
        }
        bytes = bytes.subspan(written);
    }
    return true;
}

bool Descriptor::writeAt(Index offset, std::span<const std::byte> bytes) const
{
    return lseek(m_number, offset, SEEK_SET) == offset && write(bytes);
}

bool Descriptor::sync() const
{
    // Some shares cannot be asked to.
    return fsync(m_number) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

bool Descriptor::lock() const
{
    return flock(m_number, LOCK_EX) == 0;
}

bool Descriptor::tryLock() const
{
    return flock(m_number, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool mayWriteIn(const std::filesystem::path& folder)
{
    return access(folder.c_str(), W_OK | X_OK) == 0;
}

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

FileError readError(const std::filesystem::path& path)
{
    return {path, "cannot be read: " + lastSystemError()};
}

FileError writeError(const std::filesystem::path& path)
{
    return {path, "cannot be written: " + lastSystemError()};
}

} // namespace stemma
