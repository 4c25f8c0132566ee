#pragma once

#include "core/io/files/Archive.h"
#include "core/methods/Methods.h"

namespace stemma {

/// Divides the sound of the voice's leaves among the people who speak.
struct Talkers {
    static constexpr int none = 0xFF;

    /// Each leaf's talker, from 0, or else `none`. Empty if there are not two.
    std::vector<std::uint8_t> ofLeaf{};
    /// frames x talkBands: the first voice's share in VoicePairs, out of 255.
    Table<std::uint8_t> firstShares{};
    /// For each frame, the chance that its first voice is each talker's, and then its second.
    Matrix chances{};

    Index count() const { return chances.columns() / 2; }
    bool has(Index leaf) const { return leaf < std::ssize(ofLeaf) && ofLeaf[leaf] != none; }
    /// Whether their leaves lie in more than one group.
    bool areParted(std::span<const int> groupOfLeaf) const;

    /// Adds `mask`, which is that of all their leaves together, to the groups' `masks`.
    void shareOut(std::span<const float> mask, const Components& leaves, Index frame,
                  std::span<const int> groupOfLeaf, Matrix& masks) const;
    /// A hint overrules the network: each talker's chance grows or shrinks as their leaves have.
    Talkers following(const Components& before, const Components& after) const;

    Archive arrays() const;
    /// Reads those arrays. Throws std::invalid_argument if they are damaged.
    static Talkers restore(const SavedParts& saved, Index leaves);
};

} // namespace stemma
