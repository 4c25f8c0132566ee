#include "core/methods/tree/Mfcc.h"

#include "core/dsp/EigenView.h"
#include "core/dsp/MelScale.h"

#include <limits>
#include <numbers>

namespace stemma {
namespace {

/// Rows of the orthonormal DCT-II.
Table<double> cosineRows(int first, int bands)
{
    Table<double> rows(mfccCount, bands);
    for (int row = 0; row < mfccCount; ++row) {
        const int order = first + row;
        const double scale = std::sqrt((order == 0 ? 1.0 : 2.0) / bands);
        for (int band = 0; band < bands; ++band) {
            rows(row, band) = scale * std::cos(std::numbers::pi * order * (band + 0.5) / bands);
        }
    }
    return rows;
}

/// Triangles evenly spaced in mel from 0 Hz to `topHz`, as bands x bins. Each sums to 1.
Matrix melFilters(int bands, Index bins, double binWidthHz, double topHz)
{
    const auto edgeBin = [&](int edge) {
        return hzFromMel(melFromHz(topHz) * edge / (bands + 1)) / binWidthHz;
    };
    Matrix filters(bands, bins);
    for (int band = 0; band < bands; ++band) {
        const double centre = edgeBin(band + 1);
        // A band narrower than a bin could fall between two and stay empty.
        const double below = std::max(centre - edgeBin(band), 1.0);
        const double above = std::max(edgeBin(band + 2) - centre, 1.0);
        for (Index bin = 0; bin < bins; ++bin) {
            const double offset = static_cast<double>(bin) - centre;
            filters(band, bin) =
                static_cast<float>(std::max(0.0, 1 - std::max(-offset / below, offset / above)));
        }
        auto filter = view(filters).row(band);
        filter /= std::max(filter.sum(), std::numeric_limits<float>::min());
    }
    return filters;
}

} // namespace

Table<double> mfccs(const Matrix& spectra, double binWidthHz, const MfccSettings& settings)
{
    const double topHz = binWidthHz * static_cast<double>(spectra.columns() - 1);
    const Matrix filters = melFilters(settings.melBands, spectra.columns(), binWidthHz, topHz);
    const Eigen::MatrixXd power = view(spectra).cast<double>().array().square();
    Eigen::ArrayXXd bands = power * view(filters).cast<double>().transpose();
    const Eigen::ArrayXd peaks = bands.rowwise().maxCoeff() + std::numeric_limits<double>::min();
    bands = 10 * (bands.colwise() / peaks + std::pow(10.0, settings.floorDb / 10)).log10();

    const Table<double> cosines = cosineRows(settings.firstCoefficient, settings.melBands);
    Table<double> coefficients(spectra.rows(), mfccCount);
    view(coefficients) = bands.matrix().lazyProduct(view(cosines).transpose());
    return coefficients;
}

} // namespace stemma
