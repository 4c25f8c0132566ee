#include "core/base/AtomicFile.h"

#include "core/base/Errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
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
    // Tells removeAbandonedParts() that it is in use.
    flock(m_descriptor, LOCK_EX | LOCK_NB);
    // A private file stays private when it is replaced.
    std::error_code error;
    if (const auto status = std::filesystem::status(m_target, error); is_regular_file(status)) {
        permissions(m_temporary, status.permissions() | std::filesystem::perms::owner_write, error);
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
    if (!writeAll(m_descriptor, std::as_bytes(std::span(bytes)))) {
        throw FileError(m_target, "cannot be written: " + lastSystemError());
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

void removeAbandonedParts(const std::filesystem::path& folder)
{
    namespace fs = std::filesystem;
    // A file is unlocked for a moment at its start and at its end.
    const auto longAgo = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path& path = entry.path();
        if (path.filename().string().starts_with(".stemma-") && path.extension() == ".part" &&
            entry.is_regular_file(error) && entry.last_write_time(error) < longAgo) {
            const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
            if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
                unlink(path.c_str());
            }
            close(descriptor);
        }
    }
}

bool writeAll(int descriptor, std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0) {
            return false;
        }
        bytes = bytes.subspan(written);
    }
    return true;
}

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

} // namespace stemma
