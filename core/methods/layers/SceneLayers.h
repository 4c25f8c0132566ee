#pragma once

#include "core/methods/layers/Survey.h"
#include "core/methods/nmf/Fitting.h"

namespace stemma {

/// The magnitudes of some frames, shared out among the layers. It holds them if they are few, and
/// keeps references to its arguments. It may be used from any number of threads.
class SceneLayers {
public:
    /// Runs on all threads. Throws Cancelled.
    SceneLayers(const Recording& recording, const ComponentSettings& settings, const Survey& survey,
                FrameRange frames, const Progress& progress);

    /// kinds x frames: the sum of each layer's magnitudes, as they count in a salience.
    const Matrix& levels() const { return m_levels; }
    /// It keeps a reference to this.
    PartOfSound part(int kind) const;

private:
    using Layers = std::array<Matrix, kindCount>;

    /// Frames count from the first of the scene.
    Layers read(std::span<const Index> frames) const;

    const Recording& m_recording;
    const Survey& m_survey;
    FrameRange m_frames;
    FrameGrid m_grid;
    RowLayout m_layout;
    ShareReader m_reader;
    /// For each column, the median of its magnitudes. Empty if the network hears all bands.
    Matrix m_usual;
    Matrix m_levels;
    Layers m_held;
};

} // namespace stemma
