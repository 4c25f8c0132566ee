#pragma once

#include "core/methods/hum/Hum.h"
#include "core/methods/layers/Kinship.h"
#include "core/methods/layers/LayerShares.h"
#include "core/methods/talkers/Talkers.h"

namespace stemma {

/// All that is known of a recording and its leaves, beyond their spectra and activations.
struct Heard {
    Table<ShareCode> shares; ///< frames x the network's bands
    /// Each leaf's. Those that were added after the analysis come last, and have none.
    std::vector<Kind> layers;
    Kinship kinship;
    std::vector<Graft> grafts{};
    Talkers talkers{};
    /// It is taken out before the masks apply, and goes whole to the group of its leaf.
    std::shared_ptr<const Hum> hum{};
    int humLeaf = 0;
    Matrix places{}; ///< As Places takes them.

    Archive arrays(int leaves) const;
    /// Reads those arrays. Throws std::invalid_argument if they are damaged.
    static Heard restore(const SavedParts& saved, const Fit& leaves);
    Index bytes() const;
};

} // namespace stemma
