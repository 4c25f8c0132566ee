#include "core/output/display/FindPicture.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/calls/Extent.h"

#include <cmath>

namespace stemma {
namespace {

/// As rebinned(), but the mean over at least one cell, so that few cells still give a smooth
/// picture.
Matrix resampledTo(const Matrix& rows, std::span<const double> edges)
{
    Matrix weights(std::ssize(edges) - 1, rows.columns());
    for (Index pixel = 0; pixel < weights.rows(); ++pixel) {
        const double middle = (edges[pixel] + edges[pixel + 1]) / 2;
        const double reach = std::max(std::abs(edges[pixel + 1] - edges[pixel]), 1.0);
        for (Index cell = 0; cell < rows.columns(); ++cell) {
            weights(pixel, cell) = static_cast<float>(
                std::max(reach - std::abs(static_cast<double>(cell) - middle), 0.0));
        }
    }
    return dotProducts(rows, withUnitSum(std::move(weights)));
}

} // namespace

FindPicture FindPicture::of(const Recording& recording, const Area& box, Index width, Index height)
{
    constexpr auto rows = static_cast<double>(calls::Lens::rows);
    const calls::Soundscape sound{recording};
    const calls::Extent extent = calls::Extent::of(box, sound);
    const calls::Lens lens = extent.lens();
    const double from = extent.middleSeconds() - lens.seconds;
    const calls::Strip strip(sound, lens, from, from + 2 * lens.seconds);
    FindPicture picture{{height, width}, 0.25, lens.rowAt(lens.lowHz) / rows};
    if (strip.fine().cells().empty()) {
        return picture;
    }
    std::vector<double> frames(width + 1);
    std::vector<double> bins(height + 1);
    for (Index x = 0; x <= width; ++x) {
        const double seconds =
            from + 2 * lens.seconds * static_cast<double>(x) / static_cast<double>(width);
        frames[x] = (seconds - strip.secondsAt(0)) / strip.grid().hopSeconds();
    }
    for (Index y = 0; y <= height; ++y) {
        const double hz =
            lens.hzAt(rows - rows * static_cast<double>(y) / static_cast<double>(height));
        bins[y] = (hz - strip.hzAt(0)) / strip.grid().binWidthHz();
    }
    const Matrix powers = resampledTo(transposed(resampledTo(strip.fine(), bins)), frames);

    const auto margin = static_cast<Index>(picture.topMargin * static_cast<double>(height));
    const float top = largestMagnitude(powers.rowsIn({margin, height - margin})
                                           .columnsIn({width / 4, width - width / 4})
                                           .cells()) +
                      1e-30F;
    const float usual = quantiles(rowOf(powers.cells()), std::array{0.4})(0, 0);
    const float bottom = std::clamp(usual, top * 3e-5F, top * 3e-2F);
    std::ranges::transform(powers.cells(), picture.levels.cells().begin(), [=](float power) {
        return static_cast<std::uint8_t>(
            255 * std::min(std::log1p(power / bottom) / std::log1p(top / bottom), 1.0F));
    });
    return picture;
}

} // namespace stemma
