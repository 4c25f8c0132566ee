#pragma once

#include "core/base/Range.h"
#include "core/methods/Kind.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stemma {

/// A source's number, from 1. It lasts while the cut moves, and gives the source its colour.
using SourceId = int;
/// The source that holds whatever lies outside every step. It has no components.
constexpr SourceId restId = 0;

constexpr float lowestGainDb = -60;
constexpr float highestGainDb = 12;

/// A further gain for a part of the recording, which fades in and out.
struct LocalGain {
    SampleRange samples;
    std::vector<int> channels;
    float gainDb = 0;

    bool operator==(const LocalGain&) const = default;
};

/// What the user can set on a source. Stems ignore the gains and the mute; the mix applies them.
struct SourceStyle {
    std::string name{}; ///< UTF-8; empty until the user names it.
    float gainDb = 0;
    bool muted = false;
    std::optional<std::uint32_t> colour{}; ///< 0xRRGGBB, if not the one that the id gives.
    std::vector<LocalGain> localGains{};

    /// For a new source that is to sound as this one does.
    SourceStyle unnamed() const { return {{}, gainDb, muted, {}, localGains}; }

    bool operator==(const SourceStyle&) const = default;
};

struct Source {
    SourceId id = 0;
    SourceStyle style = {};
    /// The user decided what it holds, so the cut leaves it alone.
    bool pinned = false;
    std::vector<int> components = {}; ///< Ascending.

    // These follow from its components, and give it its first name in the window.
    std::optional<Kind> kind{}; ///< None if its method does not tell.
    bool isHum = false;
    Index firstSecond = 0; ///< When it is first heard.
    int namesakes = 0;     ///< Earlier sources that would be called the same.

    bool holdsSound() const { return id == restId || !components.empty(); }

    bool operator==(const Source&) const = default;
};

} // namespace stemma
