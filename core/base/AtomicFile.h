#pragma once

#include <filesystem>

namespace stemma {

/// An output that appears under its name whole or not at all. It is written beside its target
/// under a hidden name, which is removed unless commit() is reached. Throws FileError.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path target);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    const std::filesystem::path& target() const { return m_target; }
    int descriptor() const { return m_descriptor; }

    void write(std::string_view bytes);
    /// Closes the file and puts it in the target's place.
    void commit();

private:
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
    int m_descriptor = -1;
};

/// Through an AtomicFile.
void writeWhole(const std::filesystem::path& path, std::string_view bytes);

/// The operating system's words for the call that has just failed.
std::string lastSystemError();

} // namespace stemma
