#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/methods/Components.h"
#include "core/methods/features/Signatures.h"

namespace stemma {

/// Components on axes that are fixed in hertz and seconds, one row each. Features read only these,
/// so they mean the same at any rate, window, hop and level, and their cost is bounded.
struct Outlines {
    static constexpr double cellHz = 16;
    /// Cells are `cellHz` wide up to here, and then a fixed musical interval.
    static constexpr Index evenCells = 448;
    static constexpr Index cells = 640;
    static constexpr double topHz = 96'000;
    static constexpr double stepSeconds = 0.0223;
    static constexpr Index mostSteps = 1024;

    Matrix spectra;   ///< components x cells; each row sums to 1
    Matrix envelopes; ///< components x steps; each row sums to 1
    Matrix balances;  ///< One column: see Components::balances().
    std::vector<float> weights;

    Signatures signatures{};

    /// Each row becomes the mean of all rows, by the shares in that row of `shares`. The weights
    /// stay as they are.
    Outlines pooledBy(const Matrix& shares) const;
    /// With further rows, and again the same weights.
    Outlines followedBy(const Outlines& more) const;

    /// Where a frequency lies among the cells, with a fraction, and the inverse.
    static double cellAt(double hz);
    static double hzAt(double cell);
};

/// A long recording is represented by excerpts, chosen so that every component sounds in some.
/// Each draw takes others.
Outlines outlinesOf(const Components& components, const FrameGrid& grid, Index draw = 0,
                    const Signatures& signatures = {});
/// Without the frames that are as good as silent, in which all components would seem to agree.
Components withoutSilence(const Components& components);
/// How many draws the recording is long enough for.
Index outlineDraws(const Components& components, const FrameGrid& grid);

/// How much each component counts in Ward's linkage: its magnitudes, less 3 dB an octave above
/// 500 Hz. Untilted, a hiss fills so many bins that it outweighs an equally loud drum several
/// times, and is split before the drum is found. They are positive and sum to 1.
std::vector<double> saliencesOf(const Components& components, const FrameGrid& grid);
/// That tilt, as a factor on a magnitude.
double salienceTiltAt(double hz);

} // namespace stemma
