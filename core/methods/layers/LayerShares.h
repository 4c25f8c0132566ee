#pragma once

#include "core/dsp/Bands.h"
#include "core/dsp/FrameGrid.h"
#include "core/methods/layers/Cells.h"

namespace stemma {

/// A cell's shares in two bytes: the odds of voice against the rest, and then of other sounds
/// against background, each in 16ths of a neper. Projects keep these.
using ShareCode = std::uint16_t;
using KindShares = std::array<float, kindCount>;

ShareCode codeOf(const KindShares& shares);
KindShares sharesOf(ShareCode code);

/// Takes a frame's shares from the network's bands to others. Above the network's highest band,
/// they are that band's.
class ShareReader {
public:
    ShareReader(const FrameGrid& grid, const Bands& bands);

    /// kinds x bands
    Matrix read(std::span<const ShareCode> frame) const;

private:
    std::vector<float> m_places;
};

} // namespace stemma
