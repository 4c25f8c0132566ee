#pragma once

#include "core/base/Range.h"

#include <cmath>

namespace stemma {

/// Maps frequencies from 0 Hz to the top one onto heights from 0 to 1.
struct FrequencyAxis {
    double topHz = 1;
    /// The logarithmic axis turns linear in the bass, so that it can reach 0 Hz.
    bool logarithmic = true;

    double heightOf(double hz) const
    {
        return logarithmic ? std::log1p(hz / kneeHz()) / std::log1p(topHz / kneeHz()) : hz / topHz;
    }

    double hzAt(double height) const
    {
        return logarithmic ? kneeHz() * std::expm1(height * std::log1p(topHz / kneeHz()))
                           : height * topHz;
    }

    double kneeHz() const { return topHz / 120; }

    bool operator==(const FrequencyAxis&) const = default;
};

/// Which part of a spectrogram a picture shows. Rows count from the top.
struct Viewport {
    double firstSample = 0;
    double endSample = 1;
    FrequencyAxis axis;
    double bottom = 0; ///< A height on the axis.
    double top = 1;
    int columns = 1;
    int rows = 1;

    double samplesPerColumn() const { return (endSample - firstSample) / columns; }
    double sampleAt(double column) const { return firstSample + column * samplesPerColumn(); }
    double hzAt(double row) const { return axis.hzAt(top - (top - bottom) * row / rows); }

    bool operator==(const Viewport&) const = default;
};

} // namespace stemma
