#pragma once

#include "core/methods/Components.h"
#include "core/methods/layers/LayerShares.h"

namespace stemma {

/// Shares out each layer's part of a frame among the groups, by their components in that layer.
class LayerMasks {
public:
    /// Keeps a reference to the components. Those beyond the last that has a layer were fitted to
    /// the whole sound, and lie in each layer as that does.
    LayerMasks(const Components& components, const FrameGrid& grid, std::vector<Kind> layers,
               float exponent);

    const Bands& bands() const { return m_bands; }

    /// Each is groups x bands: first the masks, and then the part of them from each layer.
    std::vector<Matrix> at(Index frame, std::span<const ShareCode> shares,
                           std::span<const int> groupOfComponent, Index groups) const;

private:
    const Components& m_components;
    std::vector<Kind> m_layers;
    float m_exponent;
    Bands m_bands;
    Matrix m_spectra; ///< components x bands
    ShareReader m_reader;
};

} // namespace stemma
