#include "core/io/files/FileLock.h"

#include <cerrno>

namespace stemma {

namespace fs = std::filesystem;

FileLock::FileLock(fs::path path) : m_path(std::move(path))
{
    while (!acquire()) {
    }
}

FileLock::~FileLock()
{
    // While it is still locked, so that one who waits for it sees that it has gone.
    if (std::error_code error; m_locked) {
        fs::remove(m_path, error);
    }
}

bool FileLock::acquire()
{
    std::error_code error;
    fs::create_directory(m_path.parent_path(), error);
    Descriptor file(m_path, Descriptor::Mode::ChangeOrCreate);
    if (!file.isOpen()) {
        // A folder that another holder removes at this very moment is no failure.
        if (errno == ENOENT && (!error || error == std::errc::file_exists)) {
            return false;
        }
        throw error ? FileError(m_path, "cannot be written: " + error.message())
                    : writeError(m_path);
    }
    if (file.lock()) {
        const bool isHeld = file.isAt(m_path);
        if (isHeld) {
            m_locked.emplace(std::move(file));
        }
        return isHeld;
    }
    if (errno == EINTR) {
        return false;
    }
    file.close();
    fs::remove(m_path, error);
    return m_lease.emplace(fs::path(m_path).replace_extension(".lease")).isHeld();
}

} // namespace stemma
