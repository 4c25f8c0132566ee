#pragma once

#include "core/output/display/Shares.h"

#include <array>

namespace stemma {

/// 0xFFRRGGBB
using Pixel = std::uint32_t;

/// Colours from the quietest level shown to the loudest, evenly spaced in perceived lightness.
using Ramp = std::array<Pixel, 256>;

enum class ColourMap { Ember, Ocean, Grey };

Ramp rampOf(ColourMap map);
/// From black through a colour to near white.
Ramp rampThrough(Pixel colour);

/// How the sound of one group of parts is drawn.
struct Ink {
    Pixel colour = 0xFFFFFFFF;
    /// Scales the sound's share of a point, up to all of it; 0 hides it.
    float gain = 1;

    bool operator==(const Ink&) const = default;
};

/// Which levels the colours stand for.
struct Exposure {
    /// How far under the brightest black is.
    int rangeDb = 80;
    /// The brightest, relative to the top level.
    int topDb = 0;

    /// Narrowed to what these pictures hold, without their few loudest cells. Over a long time,
    /// one knock on the microphone would otherwise leave all else dark.
    Exposure fittedTo(std::span<const Levels> pictures) const;
    bool operator==(const Exposure&) const = default;
};

struct Colouring {
    Exposure exposure;
    /// If there is a map, it replaces the inks' colours.
    std::optional<ColourMap> map;
    /// One for each part of the shares.
    std::vector<Ink> inks;

    bool operator==(const Colouring&) const = default;
};

/// Colours a picture, into rows of pixels. Runs on all threads.
void colour(const Levels& levels, const Shares& shares, const Colouring& colouring,
            std::span<Pixel> pixels);

/// Colours one column, on the widest vectors that the CPU has. It mixes each point's inks by the
/// squares of their amplitudes, which are inks x points. Brightness runs from 0 to 1, and falls by
/// `perNeper` as the inks' gains take sound away. A ramp, if there is one, replaces their colours.
void shade(const Matrix& amplitudes, std::span<const Ink> inks, std::span<const float> brightness,
           float perNeper, const Ramp* ramp, std::span<Pixel> pixels);

} // namespace stemma
