#pragma once

#include "core/dsp/Bands.h"
#include "core/dsp/FrameGrid.h"
#include "core/methods/Components.h"

namespace stemma {

/// One group's part in one band of a frame.
struct Claim {
    int group;
    int band;
};

/// What the mask network reads in one frame.
struct FrameFeatures {
    Matrix shares;             ///< Of the model, as groups x bands.
    std::vector<Claim> claims; ///< Those that are in doubt, and loud enough to matter.
    Matrix features;           ///< One row per claim.
};

/// Describes how a group's model and that of all the others behave around a point: before and
/// after it, above and below it, and how steady and how tonal their components are. That tells
/// when a component holds some of another sound. It may be used from any number of threads.
class MaskFeatures {
public:
    static constexpr int bandResolution = 96;

    /// Keeps a reference to the components.
    MaskFeatures(const Components& components, const FrameGrid& grid);

    const Bands& bands() const { return m_bands; }

    /// Reads the activations within a second of the frame, and no sound. `known` are further
    /// shares, as groups x bands. The first of them stands in for those of the model.
    FrameFeatures at(Index frame, std::span<const int> groupOfComponent, Index groups,
                     std::span<const Matrix> known = {}) const;

private:
    /// Each is groups x bands. The first is the model itself.
    std::vector<Matrix> viewsAt(Index frame, std::span<const int> groupOfComponent,
                                Index groups) const;

    const Components& m_components;
    FrameGrid m_grid;
    Bands m_bands;
    Matrix m_spectra;      ///< components x bands
    Matrix m_peakSpectra;  ///< The same, with each one's strongest bands stressed.
    Matrix m_broadSpectra; ///< The same, with the broad ones stressed.
};

} // namespace stemma
