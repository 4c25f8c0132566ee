#include "core/methods/rare/Surprises.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>

namespace stemma {
namespace {
constexpr double cellSeconds = 0.25;
constexpr Index cellsPerStretch = 8;
constexpr Index cellsPerGroup = 12;
/// The groups of the minute around. The next ones are left out, since the sound may reach into
/// them.
constexpr Range groupsAway{2, 11};

/// The KL divergence, where the value is the greater. It counts a far excess in a few bands for
/// more than a slight one in many.
float surplusOf(float value, float ceiling)
{
    // After digital silence, any sound would be infinitely surprising.
    constexpr float mostRatio = 100;
    ceiling = std::max(ceiling, value / mostRatio);
    return value > ceiling ? value * std::log(value / ceiling) - value + ceiling : 0;
}

} // namespace

Surprises::Surprises(const Decomposition& decomposition, const ComponentSettings& settings,
                     const Progress& progress)
    : m_decomposition(decomposition), m_bands(decomposition.grid.bins(), settings.bandResolution),
      m_cellFrames(std::max(1LL, std::llround(cellSeconds / decomposition.grid.hopSeconds()))),
      m_cells(decomposition.components.frames() / m_cellFrames, m_bands.count()),
      m_peaks(Range{0, m_cells.rows()}.chunkCount(cellsPerGroup), m_bands.count())
{
    // Every other frame is enough, as they overlap.
    const Index rowsPerCell = (m_cellFrames + 1) / 2;
    const auto fillGroup = [&](Index group) {
        const Range cells = Range{0, m_cells.rows()}.chunk(group, cellsPerGroup);
        const Matrix rows = read({cells.begin * m_cellFrames, cells.end * m_cellFrames},
                                 cells.size() * rowsPerCell);
        for (Index row = 0; row < rows.rows(); ++row) {
            const auto cell = m_cells.row(cells.begin + row / rowsPerCell);
            addScaled(cell, rows.row(row), 1 / static_cast<float>(rowsPerCell));
            raiseTo(m_peaks.row(group), cell);
        }
    };
    parallelFor(m_peaks.rows(), fillGroup, progress);
}

Matrix Surprises::read(FrameRange frames, Index count) const
{
    return magnitudeSpectrogram(*m_decomposition.recording, m_decomposition.grid, frames, count,
                                {m_bands});
}

std::vector<float> Surprises::ceilingAt(Index frame) const
{
    const Index own = frame / m_cellFrames / cellsPerGroup;
    std::vector<float> ceiling(m_bands.count());
    for (Index away = groupsAway.begin; away < groupsAway.end; ++away) {
        for (const Index group : {own - away, own + away}) {
            if (Range{0, m_peaks.rows()}.contains(group)) {
                raiseTo(ceiling, m_peaks.row(group));
            }
        }
    }
    return ceiling;
}

std::vector<FrameRange> Surprises::greatest(Index count, Index margin) const
{
    constexpr double leastShare = 0.02;
    // Running, so that each stretch's sums are a difference.
    std::vector<double> surplus(m_cells.rows() + 1);
    std::vector<double> whole(m_cells.rows() + 1);
    for (Index cell = 0; cell < m_cells.rows(); ++cell) {
        const std::vector<float> ceiling = ceilingAt(cell * m_cellFrames);
        surplus[cell + 1] = surplus[cell];
        whole[cell + 1] = whole[cell];
        for (Index band = 0; band < m_bands.count(); ++band) {
            surplus[cell + 1] += surplusOf(m_cells(cell, band), ceiling[band]);
            whole[cell + 1] += m_cells(cell, band);
        }
    }
    std::vector<double> shares(std::max<Index>(std::ssize(whole) - cellsPerStretch, 1));
    for (Index first = 0, end = cellsPerStretch; end < std::ssize(whole); ++first, ++end) {
        shares[first] = (surplus[end] - surplus[first]) / (whole[end] - whole[first] + 1e-30);
    }

    const Index apart = cellsPerStretch + margin / m_cellFrames + 1;
    std::vector<FrameRange> chosen;
    while (std::ssize(chosen) < count) {
        const Index best = std::ranges::max_element(shares) - shares.begin();
        if (shares[best] < leastShare) {
            break;
        }
        chosen.push_back({best * m_cellFrames, (best + cellsPerStretch) * m_cellFrames});
        const Range near = Range{best - apart, best + apart}.intersection({0, std::ssize(shares)});
        std::fill_n(shares.begin() + near.begin, near.size(), 0);
    }
    return chosen;
}

Surprises::Passage Surprises::in(FrameRange frames) const
{
    const Matrix data = read(frames, frames.size());
    // A fit by the KL divergence has the sum of its data.
    const auto scale = static_cast<float>(
        sumOf(m_decomposition.components.activations().rowsIn(frames)) / (sumOf(data) + 1e-30));
    const std::vector<float> ceiling = ceilingAt((frames.begin + frames.end) / 2);
    // Single frames of noise scatter about the means of cells.
    constexpr float scatter = 1.5F;
    Passage passage{data, data};
    for (Index row = 0; row < data.rows(); ++row) {
        for (Index band = 0; band < data.columns(); ++band) {
            passage.data(row, band) *= scale;
            passage.surplus(row, band) =
                scale * surplusOf(data(row, band), scatter * ceiling[band]);
        }
    }
    return passage;
}

} // namespace stemma
