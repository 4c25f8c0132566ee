#pragma once

#include "core/methods/pointing/PointedDecomposition.h"

namespace stemma::pointing {

/// What is found of one sound in some frames.
struct Catch {
    /// `odds` are the logarithms of the sound's in each cell, and infinite where no amount changes
    /// them. A frame that has nothing of it is kept only if it is doubtful. The magnitudes are
    /// those of a passage.
    Catch(const Fit& fit, FrameRange range, const Matrix& odds, const Matrix& magnitudes,
          std::span<const float> isDoubtful = {});
    Catch() = default;

    FrameRange frames;
    FoundShares shares;
    std::vector<float> amplitudes; ///< For each frame, the root of its energy.
    Matrix spectrum;
};

/// From catches in order. What was found earlier holds in all other frames. `layers` has the share
/// of the sound in each layer.
DecompositionPtr joined(const Fit& fit, std::span<const Catch> catches,
                        const PointedDecomposition* earlier, std::span<const float> layers);

} // namespace stemma::pointing
