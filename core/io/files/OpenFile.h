#pragma once

#include "core/io/files/Descriptor.h"

#include <filesystem>
#include <span>
#include <string>

namespace stemma {

/// An open file that is read by position, from any number of threads. Throws FileError.
class OpenFile {
public:
    /// What comes through a pipe is first copied to a scratch file, since readers need to seek.
    static OpenFile toRead(const std::filesystem::path& path);
    /// Empty, in the temporary folder, and gone once it is closed. Errors name `owner`.
    static OpenFile scratch(const std::filesystem::path& owner);

    const std::filesystem::path& path() const { return m_path; }
    const Descriptor& descriptor() const { return m_descriptor; }
    Index size() const { return m_descriptor.size(); }

    /// Returns the number of bytes read, which is short only at the end of the file.
    Index read(Index offset, std::span<std::byte> bytes) const;
    std::string read(Range bytes) const;
    /// For scratch files.
    void append(std::span<const std::byte> bytes) const;

private:
    OpenFile(std::filesystem::path path, Descriptor descriptor);

    std::filesystem::path m_path;
    Descriptor m_descriptor;
};

} // namespace stemma
