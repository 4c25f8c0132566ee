#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// What a joint fit tells of one saved sound. A change to any feature needs a refit of the weights:
/// see docs/sounds.md.
class Likeness {
public:
    /// The spectra are components x bands, and sum to 1. The activations, in the recording and in
    /// the sound, are frames x components, with at least one frame. The sound's own spectra are
    /// frames x bands.
    Likeness(Matrix spectra, const Matrix& activations, Matrix affinities,
             const Matrix& soundSpectra, const Matrix& soundActivations);

    /// One row per component, on whether it is the sound's if that is there at all.
    const Matrix& memberFeatures() const { return m_memberFeatures; }
    /// One row, on whether the components with these chances are the sound or merely its like.
    Matrix presenceFeatures(std::span<const float> memberChances) const;

private:
    Matrix m_spectra;
    Matrix m_affinities;
    /// Each is one row, of the components' shares.
    Matrix m_ofRecording;
    Matrix m_ofSound;
    Matrix m_meanOfSound; ///< Its spectrum, as one row.
    Matrix m_memberFeatures;
};

} // namespace stemma
