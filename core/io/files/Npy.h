#pragma once

#include "core/base/Matrix.h"

#include <optional>
#include <string>

namespace stemma {

/// A table of floats, doubles, bytes or words as a NumPy .npy file. A zip of these is an .npz file.
template <typename T>
std::string toNpy(const Table<T>& table);

/// With one dimension.
std::string toNpy(const std::vector<double>& values);

/// Reads what toNpy() wrote of a table. Throws std::invalid_argument if the shape is not this one.
/// One of the sizes may be left open.
template <typename T>
Table<T> fromNpy(const std::string& bytes, std::optional<Index> givenRows,
                 std::optional<Index> givenColumns);

} // namespace stemma
