#pragma once

#include "core/methods/Components.h"
#include "core/methods/Kind.h"

namespace stemma {

/// What the network of layers says of some components, with a row for each. All is empty if it was
/// not asked.
struct Signatures {
    Matrix layers;       ///< For each kind: 1 if it was fitted in that layer, or else 0.
    Matrix fingerprints; ///< The mean over its cells. The less they agree, the shorter it is.
    Matrix shares;       ///< The same mean of each kind's share.
    Matrix prominences;  ///< See prominencesOf().

    bool empty() const { return layers.rows() == 0; }
    /// All but the fingerprints' directions, side by side.
    Matrix traits() const;
};

/// How loud each component gets, against the usual frame and against the rest of its own frames.
Matrix prominencesOf(const Components& components);

} // namespace stemma
