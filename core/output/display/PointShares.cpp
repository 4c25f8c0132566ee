#include "core/output/display/PointShares.h"

#include <numeric>

namespace stemma {
namespace {

/// Of the frames under a column, this many of the loudest are looked at.
constexpr Index framesPerColumn = 3;

std::vector<Index> loudFramesIn(const Region& region, double firstSample, double endSample)
{
    if (endSample - firstSample < region.analysis->grid().hopSamples()) {
        return {region.frameAt((firstSample + endSample) / 2)};
    }
    std::vector<std::pair<float, Index>> sums;
    for (Index frame = region.frameAt(firstSample); frame <= region.frameAt(endSample); ++frame) {
        const auto row = region.analysis->components().activations().row(frame);
        sums.emplace_back(std::reduce(row.begin(), row.end()), frame);
    }
    std::vector<Index> frames(std::min(framesPerColumn, std::ssize(sums)));
    std::ranges::partial_sort(sums, sums.begin() + std::ssize(frames), std::greater());
    std::ranges::transform(std::span(sums).first(frames.size()), frames.begin(),
                           &std::pair<float, Index>::second);
    return frames;
}

} // namespace

Table<Owners> ownersOfPixels(const Region& region, const Viewport& viewport, Range columns,
                             Range rows)
{
    const Components& components = region.analysis->components();
    const Segments& segments = *components.segments();
    const auto bandAt = [&](Index row, double fraction) {
        const double hz = viewport.hzAt(static_cast<double>(row) + fraction);
        return segments.bands.bandOf(std::llround(hz / region.analysis->grid().binWidthHz()));
    };
    std::vector<Range> bandsOfRow;
    for (Index row = rows.begin; row < rows.end; ++row) {
        bandsOfRow.push_back({bandAt(row, 0.75), bandAt(row, 0.25) + 1});
    }

    Table<Owners> pixels(columns.size(), rows.size());
    std::vector<float> levels(rows.size());
    for (Index column = 0; column < columns.size(); ++column) {
        const auto left = static_cast<double>(columns.begin + column);
        std::ranges::fill(levels, 0.0F);
        for (const Index frame :
             loudFramesIn(region, viewport.sampleAt(left), viewport.sampleAt(left + 1))) {
            for (Index row = 0; row < rows.size(); ++row) {
                for (Index band = bandsOfRow[row].begin; band < bandsOfRow[row].end; ++band) {
                    const Owners& owners = segments.owners(frame, band);
                    const float level =
                        components.levelAt(frame, segments.bands.binsOf(band).begin, owners);
                    pixels(column, row) = level > levels[row] ? owners : pixels(column, row);
                    levels[row] = std::max(levels[row], level);
                }
            }
        }
    }
    return pixels;
}

} // namespace stemma
