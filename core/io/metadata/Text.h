#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The text of tags.
namespace stemma {

/// From an encoding that iconv knows. What is not valid in it is left out.
std::string toUtf8(std::string_view bytes, const char* encoding);

/// For text whose encoding the file does not state. Programs write either UTF-8 or Windows-1252
/// there, and hardly any text in the second is valid as the first.
std::string asUtf8(std::string_view bytes);

/// Only ASCII letters change.
std::string inCapitals(std::string_view text);

/// The whole number that the text starts with, after any white space.
std::optional<std::uint64_t> numberIn(std::string_view text);

} // namespace stemma
