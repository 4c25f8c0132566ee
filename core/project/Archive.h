#pragma once

#include "core/base/Matrix.h"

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

/// A table of floats, doubles or 16-bit words as a NumPy .npy file. A zip of these is an .npz file.
template <typename T>
std::string toNpy(const Table<T>& table);

/// With one dimension.
std::string toNpy(const std::vector<double>& values);

/// Reads what toNpy() wrote of a table. Throws std::invalid_argument if the shape is not this one.
template <typename T>
Table<T> fromNpy(const std::string& bytes, Index rows, Index columns);

} // namespace stemma
