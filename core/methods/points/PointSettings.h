#pragma once

namespace stemma {

enum class Affinity {
    Learned,   ///< Banded plus low-rank, from the features of Bach and Jordan.
    Neighbours ///< Between 7 x 7 neighbours, by their level alone, as in Vinyes's slides.
};

/// How the spectral method links points and shares them out.
struct PointSettings {
    Affinity affinity = Affinity::Learned;
    /// Whether a point may be shared between two segments.
    bool softMasks = true;
    // The features of the learned affinity.
    bool continuity = true;
    bool commonFate = true;
    bool harmonicity = true;
    bool timbre = true;

    bool operator==(const PointSettings&) const = default;
};

} // namespace stemma
