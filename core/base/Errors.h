#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace stemma {

/// A file could not be read or written. The message names the file and the cause.
class FileError : public std::runtime_error {
public:
    FileError(const std::filesystem::path& path, const std::string& cause)
        : std::runtime_error(path.string() + ": " + cause)
    {
    }
};

/// An output is already there, and the user has not asked to replace it.
class FileExists : public FileError {
public:
    explicit FileExists(const std::filesystem::path& path) : FileError(path, "already exists") {}
};

/// Settings that are out of range or contradict each other.
class SettingsError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// For what was read from a file. Throws std::invalid_argument, unless the condition holds.
inline void require(bool holds, const char* otherwise)
{
    if (!holds) {
        throw std::invalid_argument(otherwise);
    }
}

/// Unwinds work that the user cancelled. It is an outcome, and never shown as an error.
class Cancelled : public std::exception {};

} // namespace stemma
