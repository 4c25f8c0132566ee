#pragma once

#include "core/io/audio/Recording.h"
#include "core/methods/layers/Cells.h"
#include "core/methods/layers/Passes.h"

namespace stemma::hearing {

/// What the network is told about each cell. None of it depends on the recording's level. It
/// mirrors resources/model/layers/cues.py, and the README there has the formulae.
class CellFeatures {
public:
    static constexpr Index count = 16;

    explicit CellFeatures(const Recording& recording);

    /// After these, the functions below serve for as long as the network needs them.
    std::vector<Pass> passes();

    /// Only in the pass that comes next. Each row has the features of the band below, of the band
    /// itself and of the one above.
    Matrix of(Range steps);
    /// Whether there is such a step, and it is not digital silence.
    bool isLive(Index step) { return m_totals.has(step) && m_totals.at(step)[0] > silentPower; }
    /// For each band, relative to the recording's peak.
    std::span<const float> powers(Index step) { return m_powers.at(step); }

private:
    static constexpr float silentPower = 1e-20F;

    void measure(Range steps);
    void takeLevel(Index step);
    std::vector<float> meanOver(Ring& ring, Range steps);
    Matrix featuresOf(Index step);

    const Recording& m_recording;
    CellGrid m_grid;
    Index m_steps;
    Ring m_sums; ///< For each frame, and then each kind of sum, a value for each band.
    Ring m_powers;
    Ring m_totals;
    Ring m_references;
    Ring m_levels;
    Ring m_smoothLevels;
};

} // namespace stemma::hearing
