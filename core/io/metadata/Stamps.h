#pragma once

#include "core/base/Range.h"

#include <chrono>
#include <optional>
#include <string>

// The fields in which wildlife recorders say when and where a file was made.
namespace stemma {

/// As the recorder's clock showed it.
using LocalTime = std::chrono::local_time<std::chrono::microseconds>;

std::chrono::microseconds durationOf(Index samples, double rateHz);

struct Stamp {
    LocalTime time;
    /// Of its text, up to any time zone.
    std::size_t size;
};

/// The format is that of std::chrono::parse.
std::optional<Stamp> stampAtStartOf(const std::string& text, const char* format);
/// As in ISO 8601, with a T or a space after the date.
std::optional<Stamp> isoStampAtStartOf(const std::string& text);
inline constexpr std::size_t stampDateSize = 10;
/// Its comment starts "Recorded at 21:00:00 01/05/2024".
std::optional<Stamp> audioMothStampOf(const std::string& comment);

/// Where a field's value lies, without the white space around it. Empty if there is none.
std::string_view guanoValue(std::string_view guano, std::string_view key);
/// How many times slower than real time the file plays.
int guanoExpansion(std::string_view guano, int rateHz);

/// Of Wildlife Acoustics' chunk.
enum class WamdField { Timestamp = 0x05, TimeExpansion = 0x0F, Position = 0x14 };
/// Empty if there is none.
std::string_view wamdValue(std::string_view wamd, WamdField wanted);
int wamdExpansion(std::string_view wamd);

inline constexpr int mostExpansion = 100;

} // namespace stemma
