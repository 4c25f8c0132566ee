#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace stemma {

/// Goes through the rows of a table that was saved as text, with tabs, semicolons or commas between
/// its cells. Those come in UTF-8, without the spaces around them. Empty rows are left out. Throws
/// FileError, which names the row if `take` throws std::invalid_argument.
void forEachRowIn(const std::filesystem::path& path,
                  const std::function<void(std::span<const std::string>)>& take);

/// With a decimal point or comma, and perhaps with its thousands marked. The sign that is not the
/// table's own decimal sign counts as a decimal one only where it cannot mark thousands.
/// Throws std::invalid_argument.
double numberInCell(std::string cell, char decimalSign);

} // namespace stemma
