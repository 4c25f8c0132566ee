#pragma once

#include "core/dsp/Bands.h"
#include "core/methods/Methods.h"

namespace stemma {

/// Finds where a recording is louder, band by band, than at any time in the minute around. Speech
/// and birdsong change all the time, but seldom do that. It keeps a reference to the decomposition.
class Surprises {
public:
    /// Both are frames x bands, on the scale of the components.
    struct Passage {
        Matrix data;
        /// How far the data exceeds the loudest of the minute around.
        Matrix surplus;
    };

    /// Reads all of the recording. Runs on all threads.
    Surprises(const Decomposition& decomposition, const ComponentSettings& settings,
              const Progress& progress);

    const Bands& bands() const { return m_bands; }

    /// Up to `count` stretches of two seconds, the most surprising first. Each is at least `margin`
    /// frames from the others.
    std::vector<FrameRange> greatest(Index count, Index margin) const;

    Passage in(FrameRange frames) const;

private:
    Matrix read(FrameRange frames, Index count) const;
    /// For each band.
    std::vector<float> ceilingAt(Index frame) const;

    const Decomposition& m_decomposition;
    Bands m_bands;
    Index m_cellFrames;
    /// cells x bands: mean magnitudes.
    Matrix m_cells;
    /// The same, but the largest of each group of cells.
    Matrix m_peaks;
};

} // namespace stemma
