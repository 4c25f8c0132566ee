#pragma once

#include "core/methods/features/Features.h"
#include "core/methods/layers/Kinship.h"
#include "core/methods/layers/LayeredFit.h"

namespace stemma {

/// Components, or bundles of them, in a form that compares across scenes.
struct Portraits {
    Outlines own;        ///< They have no envelopes.
    Outlines companions; ///< The mean of all that likely shares a source with each.
};

Portraits portraitsOf(const Components& components, const FrameGrid& grid,
                      const Signatures& signatures, const Kinship& kinship);
/// What the link network reads of a pair. The rows of `later` are numbered after those of
/// `earlier`.
Features linkFeatures(const Portraits& earlier, const Portraits& later);

/// The leaves of the one tree over all scenes.
struct LinkedScenes {
    std::vector<std::vector<int>> leavesOfScene;
    std::vector<Kind> layers;
    Kinship kinship;
};

/// Bundles the components of all scenes into at most so many leaves, each with the same part of the
/// same sound wherever that comes back. Throws Cancelled.
LinkedScenes linkScenes(std::span<const LayeredFit> fits, std::span<const Kinship> kinships,
                        const FrameGrid& grid, int mostLeaves, const Progress& progress = {});

} // namespace stemma
