#include "core/files/AtomicFile.h"

#include <chrono>
#include <format>
#include <random>

namespace stemma {
namespace {

namespace fs = std::filesystem;

fs::path hiddenPathIn(const fs::path& folder)
{
    std::random_device random;
    return folder / std::format(".stemma-{:x}{:x}.part", random(), random());
}

} // namespace

AtomicFile::AtomicFile(fs::path target)
    : m_target(std::move(target)), m_temporary(hiddenPathIn(m_target.parent_path())),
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
    std::error_code error;
    if (fs::rename(m_temporary, m_target, error); error) {
        throw FileError(m_target, "cannot be written: " + error.message());
    }
    m_temporary.clear();
}

void writeWhole(const fs::path& path, std::string_view bytes)
{
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void removeAbandonedParts(const fs::path& folder)
{
    // A file is unlocked for a moment at its start and at its end.
    const auto longAgo = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path& path = entry.path();
        if (path.filename().string().starts_with(".stemma-") && path.extension() == ".part" &&
            entry.is_regular_file(error) && entry.last_write_time(error) < longAgo) {
            if (const Descriptor part(path, Descriptor::Mode::Change); part.tryLock()) {
                fs::remove(path, error);
            }
        }
    }
}

} // namespace stemma
