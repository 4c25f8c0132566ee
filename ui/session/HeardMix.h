#pragma once

#include "core/document/Remix.h"

#include <set>

namespace stemma {

/// What to play, or to show: a document, with a factor for each of its sources.
struct HeardMix {
    enum class Kind {
        Stems,  ///< Just the sources, times those factors.
        Result, ///< Their Mixdown.
        Removed ///< What the recording has and that lacks.
    };

    Document document;
    Gains gains;
    Kind kind = Kind::Stems;
    /// If there are any, only these channels are played, in the middle.
    std::set<int> soloedChannels{};
    /// Whether ultrasound is brought down into hearing, at its real pace.
    bool isShiftedDown = false;

    /// One track, with all channels. Playback is worth keeping in the cache.
    Tracks tracks(bool isWorthKeeping = false) const;

    bool operator==(const HeardMix&) const = default;
};

} // namespace stemma
