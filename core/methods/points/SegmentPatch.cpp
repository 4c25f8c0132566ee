#include "core/methods/points/SegmentDecomposition.h"

#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// Of the frames under a column, the few loudest.
std::vector<Index> loudFramesIn(const Fit& fit, double firstSample, double endSample)
{
    if (endSample - firstSample < fit.grid.hopSamples()) {
        return {fit.frameAt((firstSample + endSample) / 2)};
    }
    std::vector<std::pair<float, Index>> sums;
    for (Index frame = fit.frameAt(firstSample); frame <= fit.frameAt(endSample); ++frame) {
        const auto row = fit.components.activations().row(frame);
        sums.emplace_back(std::reduce(row.begin(), row.end()), frame);
    }
    const Index count = std::min<Index>(3, std::ssize(sums));
    std::ranges::partial_sort(sums, sums.begin() + count, std::greater());
    return {std::from_range, sums | std::views::take(count) | std::views::values};
}

/// A pixel over several points goes by about the loudest of them, as its level does.
class SegmentPatch : public Patch {
public:
    SegmentPatch(const SegmentDecomposition& whole, const PatchPlace& place)
        : m_place(place), m_pixels(place.columns.size(), place.rows.size())
    {
        const auto& [viewport, columns, rows] = place;
        const Bands& bands = whole.segments.bands;
        const auto bandAt = [&](Index row, double fraction) {
            const double hz = viewport.hzAt(static_cast<double>(row) + fraction);
            return bands.bandOf(std::llround(hz / whole.grid.binWidthHz()));
        };
        std::vector<Range> bandsOfRow;
        for (Index row = rows.begin; row < rows.end; ++row) {
            bandsOfRow.push_back({bandAt(row, 0.75), bandAt(row, 0.25) + 1});
        }
        for (Index column = 0; column < columns.size(); ++column) {
            const auto left = static_cast<double>(columns.begin + column);
            std::vector<float> levels(rows.size());
            for (const Index frame :
                 loudFramesIn(whole, viewport.sampleAt(left), viewport.sampleAt(left + 1))) {
                for (Index row = 0; row < rows.size(); ++row) {
                    for (Index band = bandsOfRow[row].begin; band < bandsOfRow[row].end; ++band) {
                        const Owners& owners = whole.segments.owners(frame, band);
                        const float level = whole.levelAt(frame, bands.binsOf(band).begin, owners);
                        m_pixels(column, row) =
                            level > levels[row] ? owners : m_pixels(column, row);
                        levels[row] = std::max(levels[row], level);
                    }
                }
            }
        }
    }

    void addTo(Matrix& amplitudes, Index column, std::span<const int> groups) const override
    {
        for (Index row = m_place.rows.begin;
             const Owners& owners : m_pixels.row(column - m_place.columns.begin)) {
            for (const auto& [owner, share] : owners.parts()) {
                amplitudes(groups[owner], row) += share;
            }
            ++row;
        }
    }

    Index bytes() const override { return m_pixels.bytes(); }

private:
    PatchPlace m_place;
    Table<Owners> m_pixels;
};

} // namespace

PatchPtr SegmentDecomposition::makePatch(const PatchPlace& place) const
{
    return std::make_shared<const SegmentPatch>(*this, place);
}

} // namespace stemma
