#pragma once

#include "core/base/Matrix.h"
#include "core/methods/Kind.h"

namespace stemma {

/// What the network of layers says of each component. All is empty if it was not asked.
struct Signatures {
    std::vector<Kind> layers; ///< The one that it was fitted in.
    /// The mean over its cells, one row each. The less they agree, the shorter it is.
    Matrix fingerprints;
    Matrix shares; ///< The same mean of each kind's share.

    void append(const Signatures& more);
    /// Further components count as other sounds, with no fingerprint.
    Signatures extendedTo(Index count) const;
};

} // namespace stemma
