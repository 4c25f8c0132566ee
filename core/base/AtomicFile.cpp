#include "core/base/AtomicFile.h"

#include "core/base/Errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <utility>

namespace stemma {

AtomicFile::AtomicFile(std::filesystem::path target) : m_target(std::move(target))
{
    std::random_device random;
    m_temporary = m_target.parent_path() / fmt::format(".stemma-{:x}{:x}.part", random(), random());
    m_descriptor = open(m_temporary.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (m_descriptor < 0) {
        throw FileError(m_target, "cannot be written: " + lastSystemError());
    }
}

AtomicFile::~AtomicFile()
{
    if (m_descriptor >= 0) {
        close(m_descriptor);
    }
    if (!m_temporary.empty()) {
        unlink(m_temporary.c_str());
    }
}

void AtomicFile::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written < 0) {
            throw FileError(m_target, "cannot be written: " + lastSystemError());
        }
        bytes.remove_prefix(written);
    }
}

void AtomicFile::commit()
{
    if (close(std::exchange(m_descriptor, -1)) != 0 ||
        std::rename(m_temporary.c_str(), m_target.c_str()) != 0) {
        throw FileError(m_target, "cannot be written: " + lastSystemError());
    }
    m_temporary.clear();
}

void writeWhole(const std::filesystem::path& path, std::string_view bytes)
{
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

} // namespace stemma
