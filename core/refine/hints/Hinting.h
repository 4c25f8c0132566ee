#pragma once

#include "core/document/Document.h"

namespace stemma {

/// Adds a hint to the highest step that it lies in, if there is one. An unused id makes a new
/// source.
[[nodiscard]] Document withHint(const Document& document, const Hint& hint);
/// Erases the hints that are on and meet the condition, along with all that their steps' hints did.
[[nodiscard]] Document withoutHints(const Document& document,
                                    const std::function<bool(const Hint&)>& goes);

/// The lowest step whose hints have yet to be followed, or null.
const Step* unfollowedIn(const Document& document);

/// What a step's hints make of it.
struct Following {
    Step before;
    RegionPtr refitted;
    std::map<NodeId, SourceId> moves;
};

/// The slow part. It starts from the components as they were before any hint. Runs on all threads.
/// Throws Cancelled.
Following followingOf(const Document& document, const Step& step, const Progress& progress = {});

/// Does nothing if the step or its hints have been replaced meanwhile, and moves nothing that has
/// been pinned meanwhile.
[[nodiscard]] Document withFollowing(const Document& document, const Following& following);

/// Both, for every step that needs it.
[[nodiscard]] Document followHints(Document document, const Progress& progress = {});

} // namespace stemma
