#pragma once

#include "core/base/Range.h"

#include <string>

// iXML is edited as text, so that all else keeps its bytes, and a damaged chunk is carried along.
namespace stemma {

/// Moves the time stamps and sync points, and leaves out the points that lie outside the part.
std::string ixmlOfPart(std::string xml, SampleRange part, int rateHz);

/// With spaces in place of the elements that state loudness, in iXML or in the XML of ADM.
std::string withLoudnessBlanked(std::string xml);

/// States only how a time reference is shown as timecode.
std::string ixmlOfTimecode(int frames, int perSeconds, bool dropsFrames);

} // namespace stemma
