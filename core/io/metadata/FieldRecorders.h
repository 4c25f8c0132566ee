#pragma once

#include "core/base/Range.h"

#include <string>

// Wildlife recorders stamp a file with the date and time of its start. These give the stamps of a
// part of it, in real time if the file is time-expanded. What cannot be read stays as it is.
namespace stemma {

/// Also the length.
std::string guanoOfPart(std::string guano, SampleRange part, int rateHz);

/// Wildlife Acoustics' chunk.
std::string wamdOfPart(std::string wamd, SampleRange part, int rateHz);

/// AudioMoth's comment, which starts "Recorded at 21:00:00 01/05/2024". Any other stays.
std::string commentOfPart(std::string comment, SampleRange part, int rateHz);

} // namespace stemma
