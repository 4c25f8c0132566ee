#pragma once

#include "core/io/audio/Area.h"

namespace stemma {

/// A small spectrogram of one find with a margin round it, at the find's own scale and level.
struct FindPicture {
    static FindPicture of(const Recording& recording, const Area& box, Index width, Index height);

    /// Rows of pixels from the top, from 0 for the background to 255 for the find's loudest.
    Table<std::uint8_t> levels;
    /// How far the find's box lies from the sides, and from the top and the bottom, as fractions.
    double sideMargin = 0;
    double topMargin = 0;
};

} // namespace stemma
