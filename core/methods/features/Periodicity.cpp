#include "core/methods/features/Periodicity.h"

#include "core/dsp/Fft.h"
#include "core/dsp/Rows.h"

namespace stemma {

Matrix powerSpectra(const Matrix& rows, int size)
{
    Fft fft(2 * size);
    std::vector<float> padded(Index{2} * size);
    std::vector<Complex> spectrum(size + 1);
    Matrix power(rows.rows(), size + 1);
    const Range columns{0, rows.columns()};
    for (Index row = 0; row < rows.rows(); ++row) {
        for (Index number = 0; number < columns.chunkCount(size); ++number) {
            const Range piece = columns.chunk(number, size);
            std::ranges::fill(padded, 0.0F);
            std::copy_n(&rows(row, piece.begin), piece.size(), padded.begin());
            fft.forward(padded, spectrum);
            for (int bin = 0; bin <= size; ++bin) {
                power(row, bin) += (spectrum[bin] * std::conj(spectrum[bin])).real();
            }
        }
    }
    return withUnitSum(std::move(power));
}

Matrix autocorrelations(const Matrix& power, Index lags)
{
    std::vector<float> everyLag(2 * (power.columns() - 1));
    Fft fft(static_cast<int>(everyLag.size()));
    Matrix result(power.rows(), lags);
    for (Index row = 0; row < power.rows(); ++row) {
        fft.inverse(std::vector<Complex>(power.row(row).begin(), power.row(row).end()), everyLag);
        std::copy_n(everyLag.begin(), lags, result.row(row).begin());
    }
    return withUnitPeak(std::move(result));
}

} // namespace stemma
