#include "core/output/display/Colouring.h"

#include "core/base/Parallel.h"
#include "core/dsp/VectorMath.h"

#include <numbers>
#include <ranges>

namespace stemma {
namespace {

/// A colour in Ottosson's Oklab space, in which equal steps look equal.
struct Shade {
    double lightness;
    double chroma;
    double hueDegrees;
};

Pixel pixelOf(const Shade& shade)
{
    const double a = shade.chroma * std::cos(shade.hueDegrees * std::numbers::pi / 180);
    const double b = shade.chroma * std::sin(shade.hueDegrees * std::numbers::pi / 180);
    const double l = std::pow(shade.lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(shade.lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(shade.lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    Pixel pixel = 0xFF;
    for (const double light : {4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
                               -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
                               -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s}) {
        const double encoded =
            light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
        pixel = pixel << 8U | static_cast<Pixel>(std::lround(255 * std::clamp(encoded, 0.0, 1.0)));
    }
    return pixel;
}

} // namespace

Ramp rampOf(ColourMap map)
{
    Ramp ramp;
    for (std::size_t step = 0; step < ramp.size(); ++step) {
        const double way = static_cast<double>(step) / 255;
        const double arch = std::sin(std::numbers::pi * (0.04 + 0.86 * way));
        Shade shade{0.1 + 0.87 * way, 0, 0};
        if (map == ColourMap::Ember) {
            shade = {shade.lightness, 0.17 * arch, 265 + 205 * way * way * (1.6 - 0.6 * way)};
        } else if (map == ColourMap::Ocean) {
            shade = {shade.lightness, (0.07 + 0.09 * way) * std::sqrt(arch), 300 - 195 * way};
        }
        ramp.at(step) = pixelOf(shade);
    }
    return ramp;
}

Exposure Exposure::fittedTo(std::span<const Levels> pictures) const
{
    // A sample is enough. The stride is prime, so that it meets every row.
    constexpr std::size_t stride = 37;
    std::vector<Level> levels;
    for (const Levels& picture : pictures) {
        levels.append_range(picture.cells.cells() | std::views::stride(stride));
    }
    std::erase(levels, 0);
    if (levels.empty()) {
        return *this;
    }
    const auto decibelsAt = [&](double fraction) {
        const auto place =
            levels.begin() + std::lround(fraction * static_cast<double>(levels.size() - 1));
        std::ranges::nth_element(levels, place);
        return (*place - topLevel) / levelsPerDb;
    };
    // In steps of 5 dB, so that the colours hold still while the view moves a little.
    const int top = std::min((decibelsAt(0.995) + 10) / 5 * 5, 0);
    const int held = std::clamp((top - decibelsAt(0.25) + 15) / 5 * 5, 35, 90);
    return {rangeDb * held / 90, top};
}

Ramp rampThrough(Pixel colour)
{
    Ramp ramp;
    std::array<float, ramp.size()> brightness;
    std::ranges::generate(brightness, [step = 0.0F]() mutable { return step++ / 255; });
    shade(Matrix(1, ramp.size(), 1), std::array{Ink{colour}}, brightness, 0, nullptr, ramp);
    return ramp;
}

void colour(const Levels& levels, const Shares& shares, const Colouring& colouring,
            std::span<Pixel> pixels)
{
    constexpr Index stripColumns = 16;
    const Ramp ramp = colouring.map ? rampOf(*colouring.map) : Ramp{};
    // Parts that share an ink are one group, which bounds the work.
    std::vector<Ink> inks;
    std::vector<int> groupOfPart;
    for (const Ink& ink : colouring.inks) {
        groupOfPart.push_back(placeIn(inks, ink));
    }
    const float perDb = 1 / static_cast<float>(colouring.exposure.rangeDb);
    const auto brightnessOf =
        [perLevel = perDb / levelsPerDb,
         top = static_cast<float>(topLevel + colouring.exposure.topDb * levelsPerDb)](float level) {
            return 1 + perLevel * std::min(level - top, 0.0F);
        };
    const Range columns{0, levels.viewport.columns};
    const Index rows = paddedRows(levels.viewport.rows);
    parallelFor(columns.chunkCount(stripColumns), [&](Index number) {
        const Range strip = columns.chunk(number, stripColumns);
        Matrix amplitudes(std::ssize(inks), rows, 1);
        std::vector<float> brightness(rows);
        Table<Pixel> byColumn(strip.size(), rows);
        for (Index column = strip.begin; column < strip.end; ++column) {
            if (inks.size() > 1) {
                shares.column(static_cast<int>(column), groupOfPart, amplitudes);
            }
            std::ranges::transform(levels.cells.row(column), brightness.begin(), brightnessOf);
            shade(amplitudes, inks, brightness, perDb * 20 / std::numbers::ln10_v<float>,
                  colouring.map ? &ramp : nullptr, byColumn.row(column - strip.begin));
        }
        for (Index row = 0; row < levels.viewport.rows; ++row) {
            for (Index column = 0; column < strip.size(); ++column) {
                pixels[row * columns.size() + strip.begin + column] = byColumn(column, row);
            }
        }
    });
}

} // namespace stemma
