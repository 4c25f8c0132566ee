#pragma once

#include "core/methods/features/Outlines.h"

namespace stemma {

struct ComponentPair {
    int first;
    int second;
};

/// Evidence on whether components belong together. A change to any feature needs a refit of the
/// weights: see docs/model.md.
struct Features {
    /// Each is components x components, and symmetric.
    std::vector<Matrix> likenesses;
    /// Each is components x components, and read in both directions.
    std::vector<Matrix> relations;
    /// Each has one row per component.
    std::vector<Matrix> traits;

    void append(Features more);

    /// A network's input, one row per pair. The order within a pair does not matter: the
    /// component with the lower first trait comes first.
    Matrix ofPairs(std::span<const ComponentPair> pairs) const;
};

/// Timbre, shared partials and harmonic relation. The first trait is the median frequency.
Features spectralFeatures(const Outlines& outlines);
/// Common onsets, modulation, succession and rhythm.
Features temporalFeatures(const Outlines& outlines);
/// Layers, fingerprints and prominence. There are none without Signatures.
Features signatureFeatures(const Outlines& outlines);

/// All that the components themselves tell, with their weight and their place between the channels.
Features directFeatures(const Outlines& outlines);

/// Keeps little but the affinities that are nearly sure.
Matrix firmed(const Matrix& affinities);
/// For each component, shares that add up to 1 of all that surely goes with it, by these weights.
Matrix companionsOf(const Matrix& affinities, std::span<const float> weights);

/// What a first estimate of the chance that two components share a source adds to their direct
/// features: whom else they go with, and how those companions sound together.
Features contextFeatures(const Outlines& outlines, const Matrix& affinities);

} // namespace stemma
