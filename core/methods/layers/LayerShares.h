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
/// Above what the network hears, all that stands out from the usual level is another sound.
KindShares sharesOfUltrasound(float magnitude, float usual);

/// Takes a frame's shares from the network's bands to others.
class ShareReader {
public:
    ShareReader(const FrameGrid& grid, const Bands& bands);

    /// Those after so many lie above the network's highest, and their shares mean nothing.
    Index heardBands() const { return m_heardBands; }
    /// Where each band lies among the network's, with a fraction.
    std::span<const float> places() const { return m_places; }
    /// kinds x bands
    Matrix read(std::span<const ShareCode> frame) const;

private:
    std::vector<float> m_places;
    Index m_heardBands = 0;
};

} // namespace stemma
