#pragma once

#include "core/dsp/Bands.h"
#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"
#include "core/methods/Components.h"

namespace stemma {

/// How loud each component is in each channel. A boom has far more of the room than a lavalier
/// does, so the same mask would not suit both.
class Places {
public:
    /// components x channels, with a mean of 1 in each row. It has no columns if the channels
    /// hardly differ. Runs on all threads.
    static Matrix levelsOf(const Recording& recording, const FrameGrid& grid,
                           const Components& components);

    /// Keeps a reference to the components. Those beyond the last level are equally loud in all.
    Places(const Components& components, Matrix levels);

    /// From the masks of one frame, which are groups x bins, to those of one channel.
    void adjust(Matrix& masks, Index frame, Index channel,
                std::span<const int> groupOfComponent) const;

private:
    const Components& m_components;
    Matrix m_levels;
    Bands m_bands;
    Matrix m_spectra; ///< components x bands
};

} // namespace stemma
