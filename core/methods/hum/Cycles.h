#pragma once

#include "core/io/audio/Recording.h"

#include <complex>

namespace stemma::hum {

/// Where in its cycle the mains is, through a recording. It is known at *knots*, which lie a tenth
/// of a second apart from sample 0, and is straight between them.
struct MainsPhase {
    static constexpr int knotsPerSecond = 10;

    int rateHz = 0;
    std::vector<double> cycles{};

    static Index knotsFor(const Recording& recording);
    Index knots() const { return std::ssize(cycles); }
    /// From a knot to the next.
    SampleRange samplesAfter(Index knot) const;
};

/// knots x (channels x harmonics), from the first harmonic.
using Harmonics = Table<std::complex<float>>;

/// Each harmonic's amplitude and phase around each knot. The samples are laid over each other by
/// their place in the cycle, so the cost hardly depends on the harmonics. Runs on all threads.
Harmonics harmonicsOf(const Recording& recording, const MainsPhase& phase, Index harmonics);

/// The way back to sound. Any split of a range gives the same samples.
AudioBlock soundOf(const Harmonics& harmonics, const MainsPhase& phase, Index channels,
                   SampleRange range);

} // namespace stemma::hum
