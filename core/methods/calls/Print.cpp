#include "core/methods/calls/Print.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <ranges>

namespace stemma::calls {
namespace {

constexpr float decibelsPerNeper = 4.3429448F;

template <typename Byte>
Byte nearestByte(float value)
{
    using Limits = std::numeric_limits<Byte>;
    return static_cast<Byte>(std::lrint(std::clamp<float>(value, Limits::min(), Limits::max())));
}

void writeLevels(Matrix powers, float top, std::span<std::uint8_t> levels)
{
    powers = scaled(std::move(powers), 1 / top);
    takeLogarithm(powers.cells(), 1e-12F);
    std::ranges::transform(powers.cells(), levels.begin(), [](float nepers) {
        return nearestByte<std::uint8_t>(-nepers * decibelsPerNeper * Print::stepsPerDb);
    });
}

/// By how much each fine cell of the call stands out, with some silent bins above, so that an
/// offset in frequency does not reach into the next frame.
Matrix reliefOf(const Strip& strip, double seconds, std::span<const float> floors, Index silentBins)
{
    const Lens& lens = strip.lens();
    const Range frames = strip.framesIn(seconds - lens.seconds / 2, seconds + lens.seconds / 2);
    const Range bins = strip.binsIn(lens.lowHz, lens.highHz);
    float top = 0;
    for (const Index frame : frames.indices()) {
        top = std::max(top,
                       largestMagnitude(strip.fine().row(frame).subspan(bins.begin, bins.size())));
    }
    std::vector<float> scales = strip.spreadOverBins(floors);
    for (float& scale : scales) {
        scale = 1 / std::max(6 * scale, top / 200);
    }
    Matrix relief(frames.size(), bins.size() + silentBins, 1);
    for (const Index frame : frames.indices()) {
        const auto powers = strip.fine().row(frame).subspan(bins.begin, bins.size());
        std::transform(powers.begin(), powers.end(), scales.begin() + bins.begin,
                       relief.row(frame - frames.begin).begin(),
                       [](float power, float scale) { return std::max(power * scale, 1.0F); });
    }
    takeLogarithm(relief.cells(), 1e-20F);
    return relief;
}

std::int8_t likenessAtOffset(std::span<const float> values, Index offset, float energy)
{
    const auto later = values.subspan(std::min(offset, std::ssize(values)));
    return nearestByte<std::int8_t>(100 * dot(later, values) / (energy + 1e-3F));
}

void writeTexture(const Strip& strip, double seconds, std::span<const float> floors, Print& print)
{
    constexpr Index widestOffset = 8;
    constexpr std::array<std::pair<Index, Index>, Print::grains> framesAndBins{
        {{1, 0}, {2, 0},  {4, 0}, {8, 0},  {0, 1}, {0, 2},  {0, 4}, {0, 8},
         {1, 1}, {1, -1}, {1, 2}, {1, -2}, {1, 4}, {1, -4}, {2, 1}, {2, -1},
         {2, 2}, {2, -2}, {2, 8}, {2, -8}, {4, 1}, {4, -1}, {4, 4}, {4, -4}}};
    constexpr std::array<Index, Print::rhythms> delays{2, 3, 4, 6, 8, 11, 16, 23, 32, 45};
    const Matrix relief = reliefOf(strip, seconds, floors, widestOffset);
    const float energy = dot(relief.cells(), relief.cells());
    auto next = print.texture.begin();
    for (const auto& [frames, bins] : framesAndBins) {
        *next++ = likenessAtOffset(relief.cells(), frames * relief.columns() + bins, energy);
    }
    const Matrix course = withZeroMean(rowOf(rowSums(relief).cells()));
    for (const Index delay : delays) {
        *next++ = likenessAtOffset(course.cells(), delay, dot(course.cells(), course.cells()));
    }
}

void writeSurroundings(const Strip& strip, double seconds, Print& print)
{
    const Lens& lens = strip.lens();
    const Range rows = lens.callRows();
    const double step = lens.seconds / 4;
    const auto loudestIn = [&](double from, double to) {
        const Matrix columns = strip.columns(seconds + std::min(from, to) + step / 2, step,
                                             std::lround(std::abs(to - from) / step));
        return largestMagnitude(rowSums(columns.columnsIn(rows)).cells()) + 1e-30F;
    };
    const float own = loudestIn(-lens.seconds / 2, lens.seconds / 2);
    const double near = 0.75 * lens.seconds;
    const double ratio = std::cbrt(lens.contextSeconds() / near);
    auto next = print.surroundings.begin();
    for (const double edge : {-near, near}) {
        for (const double from : {edge, edge * ratio, edge * ratio * ratio}) {
            const float decibels = 10 * std::log10(loudestIn(from, from * ratio) / own);
            *next++ = nearestByte<std::int8_t>(decibels);
        }
    }
}

} // namespace

Print Print::of(const Strip& strip, double seconds)
{
    Print print{strip.lens()};
    const double step = print.lens.columnSeconds();
    const std::vector<float> floors = strip.floorAt(seconds);
    Matrix powers = strip.columns(seconds - step * (Lens::columns - 1) / 2, step, Lens::columns);
    // What lies beyond the recording's ends is taken for background.
    powers = withRepeated(std::move(powers), rowOf(floors),
                          [](float power, float floor) { return power > 0 ? power : floor; });
    const float top = largestMagnitude(powers.cells());
    writeLevels(std::move(powers), top, print.levels);
    writeLevels(rowOf(floors), top, print.floors);
    writeTexture(strip, seconds, floors, print);
    writeSurroundings(strip, seconds, print);
    return print;
}

} // namespace stemma::calls
