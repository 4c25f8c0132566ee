#include "core/methods/points/Points.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/features/Outlines.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

constexpr Index mostNodes = 32'000;
/// Of a point's magnitude, against the loudest in the section and against the recording's peak.
constexpr float leastRatio = 3e-4F;
constexpr float leastMagnitude = 1e-7F;

float audibleFrom(const Matrix& magnitudes)
{
    std::vector sorted(magnitudes.cells().begin(), magnitudes.cells().end());
    const float least = std::max(leastMagnitude, leastRatio * std::ranges::max(sorted));
    if (std::ssize(sorted) <= mostNodes) {
        return least;
    }
    std::ranges::nth_element(sorted, sorted.begin() + mostNodes, std::greater());
    return std::max(least, sorted[mostNodes]);
}

} // namespace

Matrix levelsOf(Matrix magnitudes)
{
    const auto cells = magnitudes.cells();
    const double loud = std::inner_product(cells.begin(), cells.end(), cells.begin(), 0.0) /
                        std::accumulate(cells.begin(), cells.end(), 1e-30);
    return logarithms(std::move(magnitudes), static_cast<float>(1e-3 * loud + 1e-12));
}

Points::Points(const Recording& recording, const FrameGrid& grid, const Bands& bands,
               FrameRange frames)
    : m_grid(grid), m_bands(bands), m_frames(frames),
      m_nodes(frames.size(), bands.count(), inaudible)
{
    for (int band = 0; band < bands.count(); ++band) {
        const Range bins = bands.binsOf(band);
        m_centresHz.push_back(static_cast<float>(static_cast<double>(bins.begin + bins.end - 1) /
                                                 2 * grid.binWidthHz()));
        m_bandOfBin.resize(bins.end, band);
    }
    Matrix magnitudes = magnitudeSpectrogram(recording, grid, frames, frames.size(), {bands});
    const float least = audibleFrom(magnitudes);
    for (int frame = 0; frame < frames.size(); ++frame) {
        for (int band = 0; band < bands.count(); ++band) {
            float& magnitude = magnitudes(frame, band);
            if (magnitude > least) {
                m_nodes(frame, band) = static_cast<int>(count());
                m_points.push_back({frame, band});
                m_weights.push_back(magnitude * static_cast<float>(salienceTiltAt(hzOf(band))));
                m_totalWeight += m_weights.back();
            }
            magnitude /= static_cast<float>(bands.binsOf(band).size());
        }
        m_firstNodes.push_back(count());
    }
    for (float& weight : m_weights) {
        weight /= static_cast<float>(m_totalWeight);
    }
    m_levels = levelsOf(std::move(magnitudes));
}

int Points::nodeAt(Index frame, Index band) const
{
    return Range{0, m_nodes.rows()}.contains(frame) && Range{0, m_nodes.columns()}.contains(band)
               ? m_nodes(frame, band)
               : inaudible;
}

float Points::levelAt(Index frame, Index band) const
{
    return m_levels(std::clamp<Index>(frame, 0, m_levels.rows() - 1),
                    std::clamp<Index>(band, 0, m_levels.columns() - 1));
}

Index Points::bandAt(float hz) const
{
    return m_bandOfBin[std::clamp<Index>(std::llround(hz / m_grid.binWidthHz()), 0,
                                         m_bands.bins() - 1)];
}

int Points::framesPerStep() const
{
    return std::max(1, static_cast<int>(std::lround(Outlines::stepSeconds / m_grid.hopSeconds())));
}

Table<int> Points::nearestNodes() const
{
    Table<int> nearest = m_nodes;
    std::vector<Point> queue = m_points;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const auto [frame, band] = queue[next];
        for (const Point near :
             {Point{frame, band + 1}, {frame, band - 1}, {frame + 1, band}, {frame - 1, band}}) {
            if (Range{0, nearest.rows()}.contains(near.frame) &&
                Range{0, nearest.columns()}.contains(near.band) &&
                nearest(near.frame, near.band) == inaudible) {
                nearest(near.frame, near.band) = nearest(frame, band);
                queue.push_back(near);
            }
        }
    }
    return nearest;
}

} // namespace stemma
