#include "core/base/FileLock.h"

#include "core/base/AtomicFile.h"
#include "core/base/Errors.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stemma {

FileLock::FileLock(const std::filesystem::path& path)
    : m_path(path), m_descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666))
{
    if (m_descriptor >= 0 && flock(m_descriptor, LOCK_EX) == 0) {
        struct stat locked{};
        struct stat named{};
        m_held = fstat(m_descriptor, &locked) == 0 && stat(path.c_str(), &named) == 0 &&
                 locked.st_ino == named.st_ino;
    } else if (errno != ENOENT) {
        const std::string cause = lastSystemError();
        close(m_descriptor);
        throw FileError(path, "cannot be locked: " + cause);
    }
}

FileLock::~FileLock()
{
    close(m_descriptor);
}

void FileLock::write(std::string_view bytes) const
{
    if (ftruncate(m_descriptor, 0) != 0 ||
        pwrite(m_descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
        throw FileError(m_path, "cannot be written: " + lastSystemError());
    }
}

} // namespace stemma
