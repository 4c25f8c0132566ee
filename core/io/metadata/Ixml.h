#pragma once

#include "core/base/Range.h"

#include <string>
#include <vector>

// iXML is edited as text, so that all else keeps its bytes, and a damaged chunk is carried along.
namespace stemma {

/// Moves the time stamps and sync points, and leaves out the points that lie outside the part.
std::string ixmlOfPart(std::string xml, SampleRange part, int rateHz);

/// With spaces in place of the elements that state loudness, in iXML or in the XML of ADM.
std::string withLoudnessBlanked(std::string xml);

/// The text of the first element of that name, as it stands there.
std::string_view ixmlText(std::string_view xml, std::string_view name);

/// For each of so many channels, the name of its track in UTF-8, or nothing.
std::vector<std::string> trackNamesIn(std::string_view xml, int channels);

/// States only how a time reference is shown as timecode.
std::string ixmlOfTimecode(int frames, int perSeconds, bool dropsFrames);

} // namespace stemma
