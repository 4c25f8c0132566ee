#include "core/display/Colouring.h"

#include "core/base/Parallel.h"
#include "core/simd/VectorMath.h"

#include <numbers>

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

std::array<float, 3> channelsOf(Pixel pixel)
{
    return {static_cast<float>(pixel >> 16U & 0xFFU), static_cast<float>(pixel >> 8U & 0xFFU),
            static_cast<float>(pixel & 0xFFU)};
}

/// A tint at a brightness from 0 to 1. The loudest points pale, which keeps their detail visible.
Pixel lit(float red, float green, float blue, float brightness)
{
    const float rising = 1.7F * brightness * (0.1F + 0.9F * brightness) + 0.02F;
    const float strength = rising < 1 ? rising : 1;
    const float paleness = rising - strength;
    // Dim tints are deepened, or they would turn to mud.
    const float depth = 0.5F * (1 - strength) / 255;
    const auto channel = [=](float tint) {
        return static_cast<Pixel>(static_cast<int>(tint * strength * (1 - depth * (255 - tint)) +
                                                   (255 - tint) * paleness));
    };
    return 0xFF000000U | channel(red) << 16U | channel(green) << 8U | channel(blue);
}

/// Colours one column at a time. Parts that share an ink are one group, which bounds the work.
class ColumnColourer {
public:
    ColumnColourer(const Levels& levels, const Shares* shares, const Colouring& colouring)
        : m_levels(levels), m_shares(shares), m_colouring(colouring),
          m_tint(3, levels.viewport.rows), m_brightness(levels.viewport.rows)
    {
        for (const Ink& ink : colouring.inks) {
            const auto group = std::ranges::find(m_inks, ink) - m_inks.begin();
            if (group == std::ssize(m_inks)) {
                m_inks.push_back(ink);
            }
            m_groupOfPart.push_back(static_cast<int>(group));
        }
        m_masks = Matrix(std::ssize(m_inks), levels.viewport.rows, 1);
    }

    void colour(int column, const Ramp* ramp, std::span<Pixel> pixels)
    {
        if (m_shares != nullptr && m_inks.size() > 1) {
            m_shares->column(column, m_groupOfPart, m_masks);
        }
        mixInks();
        setBrightness(m_levels.cells.row(column));
        if (ramp != nullptr) {
            std::ranges::transform(m_brightness, pixels.begin(), [&](float brightness) {
                return (*ramp)[static_cast<std::size_t>(255 * brightness)];
            });
            return;
        }
        const auto red = m_tint.row(0);
        const auto green = m_tint.row(1);
        const auto blue = m_tint.row(2);
        for (std::size_t row = 0; row < pixels.size(); ++row) {
            pixels[row] = lit(red[row], green[row], blue[row], m_brightness[row]);
        }
    }

private:
    /// Leaves the amplitude that the gains keep in m_brightness, and the colour of that in m_tint.
    void mixInks()
    {
        std::ranges::fill(m_tint.cells(), 0.0F);
        std::ranges::fill(m_brightness, 1e-12F);
        for (Index group = 0; group < m_masks.rows(); ++group) {
            const Ink& ink = m_inks[group];
            addScaled(m_brightness, m_masks.row(group), ink.gain);
            Index channel = 0;
            for (const float value : channelsOf(ink.colour)) {
                addScaled(m_tint.row(channel++), m_masks.row(group), value * ink.gain);
            }
        }
        for (Index channel = 0; channel < m_tint.rows(); ++channel) {
            const auto values = m_tint.row(channel);
            std::ranges::transform(values, m_brightness, values.begin(), std::divides());
        }
    }

    void setBrightness(std::span<const Level> levels)
    {
        takeLogarithm(m_brightness, 1e-12F);
        const float perDb = 1 / static_cast<float>(m_colouring.rangeDb);
        const float perNeper = perDb * 20 / std::numbers::ln10_v<float>;
        const float atLevelZero = 1 - perDb * topLevel / levelsPerDb;
        std::ranges::transform(
            m_brightness, levels, m_brightness.begin(), [=](float kept, Level level) {
                const float value =
                    atLevelZero + perDb / levelsPerDb * static_cast<float>(level) + perNeper * kept;
                const float positive = value > 0 ? value : 0;
                return positive < 1 ? positive : 1;
            });
    }

    const Levels& m_levels;
    const Shares* m_shares;
    const Colouring& m_colouring;
    std::vector<Ink> m_inks;
    std::vector<int> m_groupOfPart;
    Matrix m_masks;
    Matrix m_tint;
    std::vector<float> m_brightness;
};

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

Ramp rampThrough(Pixel colour)
{
    const auto [red, green, blue] = channelsOf(colour);
    Ramp ramp;
    for (std::size_t step = 0; step < ramp.size(); ++step) {
        ramp.at(step) = lit(red, green, blue, static_cast<float>(step) / 255);
    }
    return ramp;
}

void colour(const Levels& levels, const Shares* shares, const Colouring& colouring,
            std::span<Pixel> pixels)
{
    constexpr Index stripColumns = 64;
    const Ramp ramp = colouring.map ? rampOf(*colouring.map) : Ramp{};
    const Range columns{0, levels.viewport.columns};
    parallelFor(columns.chunkCount(stripColumns), [&](Index number) {
        const Range strip = columns.chunk(number, stripColumns);
        ColumnColourer colourer(levels, shares, colouring);
        Table<Pixel> byColumn(strip.size(), levels.viewport.rows);
        for (Index column = 0; column < strip.size(); ++column) {
            colourer.colour(static_cast<int>(strip.begin + column), colouring.map ? &ramp : nullptr,
                            byColumn.row(column));
        }
        for (Index row = 0; row < byColumn.columns(); ++row) {
            for (Index column = 0; column < strip.size(); ++column) {
                pixels[row * columns.size() + strip.begin + column] = byColumn(column, row);
            }
        }
    });
}

} // namespace stemma
