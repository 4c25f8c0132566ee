#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// The mean power spectrum of consecutive pieces of `size` columns, each padded to twice that.
Matrix powerSpectra(const Matrix& rows, int size);
/// The first lags of the autocorrelations that have these power spectra; 1 at lag zero.
Matrix autocorrelations(const Matrix& power, Index lags);

} // namespace stemma
