#include "core/methods/pointing/Planes.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Weights.h"

#include <cmath>

namespace stemma::pointing {
namespace {

constexpr float tiny = 1e-30F;

std::span<const float> rowAt(const Matrix& plane, Index frame)
{
    return plane.row(plane.rows() == 1 ? 0 : frame);
}

} // namespace

const Judges& Judges::builtIn()
{
    using weights::Job;
    static const Judges judges{
        std::bind_front(chancesOf, std::cref(weights::of(Job::PointingBox))),
        std::bind_front(&Network::chances, &weights::of(Job::PointingMember)),
        std::bind_front(chancesOf, std::cref(weights::of(Job::PointingMask))),
        std::bind_front(chancesOf, std::cref(weights::of(Job::PointingSuspect))),
        std::bind_front(chancesOf, std::cref(weights::of(Job::PointingIntruder)))};
    return judges;
}

Matrix rowsOf(const Planes& planes, std::span<const Index> frames)
{
    const Index bands = planes.front().columns();
    Matrix rows(std::ssize(frames) * bands, std::ssize(planes));
    for (Index first = 0; const Index frame : frames) {
        for (Index input = 0; const Matrix& plane : planes) {
            const auto values = rowAt(plane, frame);
            const Index stride = values.size() == 1 ? 0 : 1;
            for (Index band = 0; band < bands; ++band) {
                rows(first + band, input) = values[band * stride];
            }
            ++input;
        }
        first += bands;
    }
    return rows;
}

Matrix chancesOf(const Network& network, const Planes& planes, std::span<const Index> frames)
{
    Matrix chances(planes.front().rows(), planes.front().columns());
    parallelFor(std::ssize(frames), [&](Index number) {
        std::ranges::copy(network.chances(rowsOf(planes, frames.subspan(number, 1))),
                          chances.row(frames[number]).begin());
    });
    return chances;
}

Matrix framesWith(const Matrix& plane)
{
    return mapped(rowSums(plane), [](float sum) { return sum > 0 ? 1.0F : 0.0F; });
}

std::vector<Index> indicesOf(const Matrix& marks)
{
    std::vector<Index> indices = Range{0, std::ssize(marks.cells())}.indices();
    std::erase_if(indices, [&](Index index) { return marks.cells()[index] == 0; });
    return indices;
}

Matrix over(Matrix first, const Matrix& second)
{
    return withRepeated(std::move(first), second, [](float a, float b) { return a / (b + tiny); });
}

Matrix complement(Matrix shares)
{
    return mapped(std::move(shares), [](float share) { return std::max(1 - share, 0.0F); });
}

Matrix logOdds(const Matrix& shares)
{
    return logRatios(shares, complement(shares), 0.002F);
}

Matrix logRatios(Matrix levels, const Matrix& references, float floor)
{
    Matrix ratios = withRepeated(std::move(levels), references,
                                 [=](float a, float b) { return (a + floor) / (b + floor); });
    takeLogarithm(ratios.cells(), 1e-6F);
    return ratios;
}

Matrix meanOverTime(const Matrix& plane, Index radius)
{
    Matrix means(plane.rows(), plane.columns());
    for (Index frame = 0; frame < plane.rows(); ++frame) {
        const Range near = Range{frame, frame + 1}.widened(radius).intersection({0, plane.rows()});
        for (Index other = near.begin; other < near.end; ++other) {
            addScaled(means.row(frame), plane.row(other), 1 / static_cast<float>(near.size()));
        }
    }
    return means;
}

Matrix frameMeans(const Matrix& plane, const Matrix& weights, Index radius)
{
    return over(meanOverTime(rowSums(times(weights, plane)), radius),
                meanOverTime(rowSums(weights), radius));
}

Matrix bandMeans(const Matrix& plane, const Matrix& weights)
{
    return over(columnSums(times(weights, plane)), columnSums(weights));
}

double meanOf(const Matrix& plane, const Matrix& weights)
{
    return sumOf(times(weights, plane)) / (sumOf(weights) + tiny);
}

Matrix firstMask(Matrix cosines)
{
    return mapped(std::move(cosines),
                  [](float cosine) { return 1 / (1 + std::exp(14 * (0.6F - cosine))); });
}

} // namespace stemma::pointing
