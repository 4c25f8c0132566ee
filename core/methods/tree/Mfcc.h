#pragma once

#include "core/base/Matrix.h"

namespace stemma {

struct MfccSettings {
    int melBands = 40;
    /// Added to each band's power, relative to the spectrum's strongest band.
    double floorDb = -40;
    /// 0 includes the overall level, and 1 leaves it out.
    int firstCoefficient = 1;

    bool operator==(const MfccSettings&) const = default;
};

constexpr int mfccCount = 16;

/// The 16 mel-frequency cepstral coefficients of each row of non-negative spectra.
Table<double> mfccs(const Matrix& spectra, double binWidthHz, const MfccSettings& settings);

} // namespace stemma
