#pragma once

#include "core/document/Source.h"
#include "core/io/audio/Area.h"
#include "core/methods/Box.h"

#include <array>

namespace stemma {

/// What the user says of a box of the spectrogram.
struct Hint {
    SourceId source = 0;
    SampleRange samples;
    double lowHz = 0;
    double highHz = 0;
    HintKind kind = HintKind::Mostly;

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
