#pragma once

#include "core/io/files/OpenFile.h"

namespace stemma {

/// What the pages of an Ogg file tell (RFC 3533, section 6). Ogg states no length, and both
/// libraries pass over these faults in silence.
struct OggSurvey {
    /// Side by side, or one after another.
    int streams = 0;
    /// Bytes that are in no page, or in one with a wrong checksum.
    bool hasJunk = false;
    bool lacksPages = false;
    /// To damage. A captured stream merely starts late.
    bool lostItsStart = false;
    bool endsOnLastPage = false;

    explicit OggSurvey(const OpenFile& file);
};

} // namespace stemma
