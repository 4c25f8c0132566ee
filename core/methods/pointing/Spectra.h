#pragma once

#include "core/methods/pointing/Passage.h"

namespace stemma::pointing {

/// Magnitude spectra of a sound, on the transform that they were taken with.
struct Spectra {
    double binWidthHz = 0;
    Index bins = 0;
    Matrix rows; ///< Summed in bands().

    Bands bands() const { return {bins, bandResolution}; }
    /// In the bands of another transform, at so many times their pitch.
    Matrix on(const FrameGrid& grid, double pitch = 1) const;
    /// A few that explain them all, each scaled by how much of them it explains.
    Spectra distilled() const;

    bool operator==(const Spectra&) const = default;
};

/// Fits magnitudes with some fixed spectra and so many free ones. Returns the fixed ones' model,
/// and then the whole model.
std::pair<Matrix, Matrix> explain(const Matrix& magnitudes, const Matrix& fixed, Index free);

} // namespace stemma::pointing
