#include "core/base/OpenFile.h"

#include "core/base/AtomicFile.h"
#include "core/base/Errors.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>
#include <vector>

namespace stemma {
namespace {

namespace fs = std::filesystem;

FileError noScratchRoom(const fs::path& owner, const std::string& cause)
{
    return {owner, "cannot be unpacked into the temporary folder, which TMPDIR sets: " + cause};
}

} // namespace

OpenFile::OpenFile(fs::path path, int descriptor)
    : m_path(std::move(path)), m_descriptor(descriptor)
{
}

OpenFile::OpenFile(OpenFile&& other) noexcept
    : m_path(std::move(other.m_path)), m_descriptor(std::exchange(other.m_descriptor, -1))
{
}

OpenFile::~OpenFile()
{
    if (m_descriptor >= 0) {
        close(m_descriptor);
    }
}

OpenFile OpenFile::toRead(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (is_other(status) && !is_fifo(status)) {
        throw FileError(path, "is a device, not a file");
    }
    if (is_directory(status)) {
        throw FileError(path, "is a folder, not a file");
    }
    OpenFile file(path, open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.m_descriptor < 0) {
        throw FileError(path, "cannot be opened: " + lastSystemError());
    }
    if (!is_fifo(status)) {
        return file;
    }
    OpenFile copy = scratch(path);
    std::vector<std::byte> buffer(1 << 16);
    while (const ssize_t count = ::read(file.m_descriptor, buffer.data(), buffer.size())) {
        if (count < 0) {
            throw FileError(path, "cannot be read: " + lastSystemError());
        }
        copy.append(std::span(buffer).first(count));
    }
    return copy;
}

OpenFile OpenFile::scratch(const fs::path& owner)
{
    std::error_code error;
    std::string name = fs::temp_directory_path(error) / "stemma-XXXXXX";
    if (error) {
        throw noScratchRoom(owner, error.message());
    }
    OpenFile file(owner, mkostemp(name.data(), O_CLOEXEC | O_APPEND));
    if (file.m_descriptor < 0) {
        throw noScratchRoom(owner, lastSystemError());
    }
    unlink(name.c_str());
    return file;
}

Index OpenFile::size() const
{
    struct stat status{};
    fstat(m_descriptor, &status);
    return status.st_size;
}

Index OpenFile::read(Index offset, std::span<std::byte> bytes) const
{
    Index done = 0;
    while (const ssize_t count =
               pread(m_descriptor, bytes.data() + done, bytes.size() - done, offset + done)) {
        if (count < 0) {
            throw FileError(m_path, "cannot be read: " + lastSystemError());
        }
        done += count;
    }
    return done;
}

std::string OpenFile::read(Range bytes) const
{
    std::string text(bytes.size(), 0);
    text.resize(read(bytes.begin, std::as_writable_bytes(std::span(text))));
    return text;
}

void OpenFile::append(std::span<const std::byte> bytes) const
{
    if (!writeAll(m_descriptor, bytes)) {
        throw noScratchRoom(m_path, lastSystemError());
    }
}

} // namespace stemma
