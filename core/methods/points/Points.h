#pragma once

#include "core/dsp/Bands.h"
#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// One band of one frame. Frames count from the start of the section.
struct Point {
    int frame;
    int band;
};

/// The audible points in a section of a spectrogram: the nodes of its graph, by frame and band.
class Points {
public:
    static constexpr int inaudible = -1;

    Points(const Recording& recording, const FrameGrid& grid, const Bands& bands,
           FrameRange frames);

    const FrameGrid& grid() const { return m_grid; }
    const Bands& bands() const { return m_bands; }
    FrameRange frames() const { return m_frames; }

    Index count() const { return std::ssize(m_points); }
    Point operator[](Index node) const { return m_points[node]; }
    /// The node at a point, which may lie outside the section; or `inaudible`.
    int nodeAt(Index frame, Index band) const;
    Range nodesIn(Index frame) const { return {m_firstNodes[frame], m_firstNodes[frame + 1]}; }

    /// Each node's salience. They sum to 1.
    const std::vector<float>& weights() const { return m_weights; }
    /// What they summed to before, which compares sections.
    double totalWeight() const { return m_totalWeight; }

    /// frames x bands: nepers above a floor that lies 60 dB under the section's loud points.
    const Matrix& levels() const { return m_levels; }
    /// The same, held to the section's edges.
    float levelAt(Index frame, Index band) const;

    float hzOf(Index band) const { return m_centresHz[band]; }
    Index bandAt(float hz) const;
    /// The whole number of frames, at least one, that is nearest to the default hop.
    int framesPerStep() const;

    /// frames x bands: the nearest node, which an inaudible point follows. There has to be one.
    Table<int> nearestNodes() const;

private:
    FrameGrid m_grid;
    Bands m_bands;
    FrameRange m_frames;
    std::vector<float> m_centresHz;
    std::vector<int> m_bandOfBin;
    Matrix m_levels;
    Table<int> m_nodes;
    std::vector<Point> m_points;
    std::vector<Index> m_firstNodes{0};
    std::vector<float> m_weights;
    double m_totalWeight = 0;
};

/// Magnitudes as nepers above a floor that lies 60 dB under the loud ones among them.
Matrix levelsOf(Matrix magnitudes);

} // namespace stemma
