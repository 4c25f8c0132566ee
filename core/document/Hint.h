#pragma once

#include "core/document/Source.h"
#include "core/io/audio/Area.h"

#include <array>

namespace stemma {

/// What the user says of a box of the spectrogram.
struct Hint {
    enum class Kind {
        Mostly, ///< Nearly all of its sound is the source's.
        Alone,  ///< All of it is.
        Silent  ///< None of it is.
    };

    SourceId source = 0;
    SampleRange samples;
    double lowHz = 0;
    double highHz = 0;
    Kind kind = Kind::Mostly;

    bool touches(const Area& area) const
    {
        return !samples.intersection(area.samples).empty() && lowHz < area.highHz &&
               area.lowHz < highHz;
    }

    bool operator==(const Hint&) const = default;
};

inline constexpr std::array hintKindNames{"mostly", "alone", "silent"};

using Hints = std::vector<Hint>;

} // namespace stemma
