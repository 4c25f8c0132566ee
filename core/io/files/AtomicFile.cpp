#include "core/io/files/AtomicFile.h"

#include "core/io/files/FileNames.h"

#include <chrono>
#include <thread>

namespace stemma {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(fs::path target)
    : m_target(std::move(target)),
      m_temporary(m_target.parent_path() / (".stemma-" + uniqueName() + ".part")),
      m_descriptor(m_temporary, Descriptor::Mode::CreateNew)
{
    if (!m_descriptor.isOpen()) {
        throw writeError(m_target);
    }
    // Tells removeAbandonedParts() that it is in use.
    m_descriptor.tryLock();
    // A private file stays private when it is replaced.
    std::error_code error;
    if (const auto status = fs::status(m_target, error); is_regular_file(status)) {
        permissions(m_temporary, status.permissions() | fs::perms::owner_write, error);
    }
}

AtomicFile::~AtomicFile()
{
    m_descriptor.close();
    if (std::error_code error; !m_temporary.empty()) {
        fs::remove(m_temporary, error);
    }
}

void AtomicFile::write(std::string_view bytes)
{
    if (!m_descriptor.write(std::as_bytes(std::span(bytes)))) {
        throw writeError(m_target);
    }
}

void AtomicFile::writeAt(Index offset, std::string_view bytes)
{
    const auto data = std::as_bytes(std::span(bytes));
    if (m_descriptor.isOpen()) {
        if (!m_descriptor.writeAt(offset, data)) {
            throw writeError(m_target);
        }
    } else if (Descriptor again(m_temporary, Descriptor::Mode::Change);
               !again.isOpen() || !again.writeAt(offset, data) || !again.close()) {
        throw writeError(m_target);
    }
}

void AtomicFile::close()
{
    if (!m_descriptor.close()) {
        throw writeError(m_target);
    }
}

void AtomicFile::commit()
{
    close();
    putInPlace(m_temporary, m_target);
    m_temporary.clear();
}

void putInPlace(const fs::path& finished, const fs::path& target)
{
    // A share refuses while any program has either open, as a virus scanner does for a moment.
    constexpr int mostTries = 20;
    for (int tries = 1;; ++tries) {
        std::error_code error;
        if (fs::rename(finished, target, error); !error) {
            return;
        }
        if (tries == mostTries || (error != std::errc::device_or_resource_busy &&
                                   error != std::errc::permission_denied)) {
            throw FileError(target, "cannot be written: " + error.message());
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void writeWhole(const fs::path& path, std::string_view bytes)
{
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void removeAbandonedParts(const fs::path& folder)
{
    // A part is unlocked while it is closed, and always on a file system that has no locks.
    const auto longAgo = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path& path = entry.path();
        if (path.filename().string().starts_with(".stemma-") && path.extension() == ".part" &&
            entry.is_regular_file(error) && entry.last_write_time(error) < longAgo) {
            if (const Descriptor part(path, Descriptor::Mode::Change);
                part.isOpen() && part.tryLock()) {
                fs::remove(path, error);
            }
        }
    }
}

} // namespace stemma
