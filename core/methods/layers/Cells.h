#pragma once

#include "core/base/Matrix.h"
#include "core/methods/Kind.h"

namespace stemma {

/// The length of the unit vector that is alike for cells of one sound.
constexpr Index fingerprintSize = 32;

/// The spectrogram that the network reads. It was fitted at 48 kHz, and at any other rate the
/// window lasts about as long, so that a bin has about the same frequency.
struct CellGrid {
    static constexpr Index bands = 192;
    static constexpr Index framesPerStep = 2;
    static constexpr double topHz = 24'000;

    explicit CellGrid(int rate);

    int rateHz;
    int windowSamples;

    Index hopSamples() const { return windowSamples / 4; }
    /// They reach one step beyond each end of the recording.
    Index stepsFor(Index samples) const
    {
        return Range{0, samples}.chunkCount(framesPerStep * hopSamples()) + 2;
    }
    Index firstSampleOf(Index frame) const { return (2 * frame - 7) * hopSamples() / 2; }
    double centreSeconds(Index frame) const
    {
        return (static_cast<double>(firstSampleOf(frame)) + windowSamples / 2.0) / rateHz;
    }

    /// A low rate does not have them all.
    static Range binsOf(Index band);
    double centreHz(Index band) const;
    /// The inverse, with a fraction, and held to the bands that the rate has.
    double bandAt(double hz) const;
};

} // namespace stemma
