#pragma once

#include "core/methods/Scene.h"
#include "core/methods/layers/Kinship.h"
#include "core/methods/tree/Linkage.h"

namespace stemma {

/// The leaves of the one tree over all scenes, while they are being made.
struct Leaves {
    std::vector<Scene> scenes;
    std::vector<Kind> layers;
    Kinship kinship;
    std::vector<Graft> grafts{};

    int count() const { return static_cast<int>(layers.size()); }
    /// Ward's, without the grafts.
    Tree tree() const;
    /// A leaf's activation is the sum of its components', and its spectrum their mean.
    Components components(Index frames) const;

    /// Each new leaf stands for these of the old ones. The scenes are left to the caller.
    void pool(std::span<const std::vector<int>> members);
};

} // namespace stemma
