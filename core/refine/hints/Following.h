#pragma once

#include "core/document/Document.h"

namespace stemma {

/// What a step's hints or its search make of it.
struct Following {
    Step before;
    /// What a search has found, or else the refitted components if moving some was not enough.
    RegionPtr region{};
    std::map<NodeId, SourceId> moves{};
    std::vector<int> displaced{};
    /// False if a search has only looked near its latest hint.
    bool isWhole = true;
};

/// Whether a search of a long recording first gives its result near the hint, and is asked again.
enum class Pace { AllAtOnce, NearFirst };

} // namespace stemma
