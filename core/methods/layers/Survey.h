#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"
#include "core/methods/layers/LayerShares.h"
#include "core/methods/layers/SceneCuts.h"

namespace stemma {

/// What is kept of the network's answers for a recording, on the frames of an analysis.
struct Survey {
    /// One of the cells that stand for a layer in a time step.
    struct Cell {
        std::array<std::int8_t, fingerprintSize> fingerprint; ///< Its length is `unit`.
        ShareCode shares;
        std::uint8_t band;
    };
    static constexpr float unit = 127;

    /// Runs on all threads. Throws FileError if memory is short, or Cancelled.
    Survey(const Recording& recording, const FrameGrid& grid, const Progress& progress = {});

    Table<ShareCode> shares; ///< frames x the network's bands
    LayerPowers powers;

    /// For each step, and within it each kind, cells that were drawn by their weight in the layer.
    /// All fingerprints of an hour would take 4 GB, so the longer the recording, the fewer they
    /// are.
    Table<Cell> cells;
    Matrix cellWeights; ///< steps x kinds
    std::vector<Index> frameOfStep;

    Range stepsIn(FrameRange frames) const;
};

} // namespace stemma
