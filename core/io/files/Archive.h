#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stemma {

/// The files in a zip, by name.
using Archive = std::map<std::string, std::string>;

/// Atomic, uncompressed, and the same bytes for the same files. Throws FileError.
void writeArchive(const Archive& archive, const std::filesystem::path& path);

/// Throws FileError if the file cannot be opened, or std::invalid_argument if it is no sound zip.
Archive readArchive(const std::filesystem::path& path);

/// Throws std::invalid_argument if there is none of that name.
const std::string& fileIn(const Archive& archive, const std::string& name);

} // namespace stemma
