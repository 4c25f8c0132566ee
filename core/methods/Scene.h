#pragma once

#include "core/methods/Components.h"
#include "core/methods/Kind.h"

namespace stemma {

/// A stretch of a long recording, with components of its own. A leaf of the tree stands for those
/// of all scenes that are most alike.
struct Scene {
    FrameRange frames;
    Components components; ///< On the scale of the leaves.
    /// Each component's. Those that were added after the analysis come last, and have none.
    std::vector<Kind> layers;
    std::vector<int> leaves{}; ///< Each component's.
};

} // namespace stemma
