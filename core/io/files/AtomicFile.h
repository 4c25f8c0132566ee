#pragma once

#include "core/io/files/Descriptor.h"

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
    const std::filesystem::path& temporary() const { return m_temporary; }
    const Descriptor& descriptor() const { return m_descriptor; }

    void write(std::string_view bytes);
    /// Also after close(): the file is then open only during the call.
    void writeAt(Index offset, std::string_view bytes);
    /// Lets any number of files wait for commit() without holding a descriptor each.
    void close();
    /// Closes the file and puts it in the target's place.
    void commit();

private:
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
    Descriptor m_descriptor;
};

/// Renames a file or a folder in which nothing is open. Throws FileError.
void putInPlace(const std::filesystem::path& finished, const std::filesystem::path& target);

/// Through an AtomicFile.
void writeWhole(const std::filesystem::path& path, std::string_view bytes);

/// Removes the hidden files that killed processes have left in a folder.
void removeAbandonedParts(const std::filesystem::path& folder);

} // namespace stemma
