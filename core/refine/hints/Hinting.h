#pragma once

#include "core/refine/hints/Following.h"

namespace stemma {

/// An exact hint, or one for a source with no components of its own, starts a search, and one for a
/// source that has a search joins that. Any other corrects the highest analysis that it lies in. It
/// does nothing outside all steps. An unused id makes a new source.
[[nodiscard]] Document withHint(const Document& document, const Hint& hint);
/// Erases the hints that are on and meet the condition, along with all that their steps' hints did.
/// A search that has nothing left to go by is removed.
[[nodiscard]] Document withoutHints(const Document& document,
                                    const std::function<bool(const Hint&)>& goes);

/// A step whose hints or search have yet to be followed, or null. Corrections come first, and then
/// the searches that have not looked near their hints.
const Step* unfollowedIn(const Document& document);

/// The slow part. A correction starts from the components as they were before any hint, and a
/// search takes along others that wait. Runs on all threads. Throws Cancelled.
std::vector<Following> followingsOf(const Document& document, const Step& step,
                                    Pace pace = Pace::AllAtOnce, const Progress& progress = {});

/// Does nothing if the step or its hints have been replaced meanwhile, and moves nothing that has
/// been pinned meanwhile.
[[nodiscard]] Document withFollowing(const Document& document, const Following& following);

/// Both, for every step that needs it.
[[nodiscard]] Document followHints(Document document, const Progress& progress = {});

} // namespace stemma
