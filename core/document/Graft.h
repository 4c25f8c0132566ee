#pragma once

#include "core/document/Document.h"

namespace stemma {

/// A region in which one branch has been taken apart further.
struct Graft {
    RegionPtr before;
    RegionPtr after;
    /// For each leaf of `after`, the one of `before` whose source it takes.
    std::vector<int> origins;
    /// The top of the new branch.
    NodeId branch = noNode;
};

/// The slow part: it analyses the branch's own sound again, into more components. Runs on all
/// threads. Throws SettingsError if the region has no room for more, or Cancelled.
Graft graftOf(const RegionPtr& region, NodeId branch, const Progress& progress = {});

/// Does nothing if the region has gone meanwhile.
[[nodiscard]] Document withGraft(const Document& document, const Graft& graft);

} // namespace stemma
