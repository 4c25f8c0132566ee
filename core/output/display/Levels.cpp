#include "core/output/display/Levels.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/RowSampler.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <numbers>

namespace stemma {
namespace {

constexpr double windowSeconds = 0.0445;
constexpr Index tileColumns = 256;
constexpr Index columnsPerTask = 64;
constexpr Index cacheBytes = Index{128} << 20;

FrameGrid gridOf(int rateHz, int window)
{
    return {rateHz, window, window / 2};
}

/// From 0 to topLevel, not yet rounded.
void readLevels(MagnitudeReader& reader, Index sample, std::span<float> values)
{
    constexpr float levelsPerNeper = levelsPerDb * 20 / std::numbers::ln10_v<float>;
    reader.readAround(sample, values);
    takeLogarithm(values, 1e-8F);
    for (float& value : values) {
        value = std::min(std::max(topLevel + 0.5F + levelsPerNeper * value, 0.0F), float{topLevel});
    }
}

} // namespace

LevelCache::LevelCache(RecordingPtr recording, float peak, std::optional<int> channel)
    : m_recording(std::move(recording)), m_peak(peak), m_channel(channel),
      m_grid(gridOf(m_recording->rateHz(),
                    FrameGrid::windowNear(windowSeconds, m_recording->rateHz())))
{
}

Levels LevelCache::picture(const Viewport& viewport, std::chrono::milliseconds patience)
{
    Levels levels{viewport, Table<Level>(viewport.columns, viewport.rows), true};
    std::vector<int> open = Range{0, viewport.columns}.indices<int>();
    if (viewport.samplesPerColumn() > m_grid.hopSamples()) {
        open = fillFromTiles(levels, std::chrono::steady_clock::now() + patience);
        levels.complete = open.empty();
    }
    fillByTransform(levels, open);
    return levels;
}

LevelCache::TilePtr LevelCache::tile(TileKey key, Deadline deadline)
{
    if (const auto found = m_tiles.find(key); found != m_tiles.end()) {
        return found->second;
    }
    const auto [octave, number] = key;
    auto made = std::make_shared<Tile>(tileColumns, m_grid.bins());
    if (((number * tileColumns) << octave) * m_grid.hopSamples() > m_recording->length()) {
        return made;
    }
    if (std::chrono::steady_clock::now() >= deadline) {
        return nullptr;
    }
    if (octave == 0) {
        *made = transformTile(number);
    }
    for (Index half = 0; octave > 0 && half < 2; ++half) {
        const TilePtr finer = tile({octave - 1, 2 * number + half}, deadline);
        if (!finer) {
            return nullptr;
        }
        for (Index column = 0; column < tileColumns; ++column) {
            raiseTo(made->row((half * tileColumns + column) / 2), finer->row(column));
        }
    }
    // The finest tiles come first in the map, and are the cheapest to make again.
    if (std::ssize(m_tiles) * std::ssize(made->cells()) >
        cacheBytes / (m_channel ? m_recording->channels() : 1)) {
        m_tiles.erase(m_tiles.begin());
    }
    return m_tiles[key] = made;
}

LevelCache::Tile LevelCache::transformTile(Index number) const
{
    Tile made(tileColumns, m_grid.bins());
    parallelFor(tileColumns / columnsPerTask, [&](Index task) {
        MagnitudeReader reader(*m_recording, m_grid, m_peak, m_channel);
        std::vector<float> values(m_grid.bins());
        for (Index column = task * columnsPerTask; column < (task + 1) * columnsPerTask; ++column) {
            const Index centre =
                (2 * (number * tileColumns + column) + 1) * m_grid.hopSamples() / 2;
            readLevels(reader, centre, values);
            std::ranges::copy(values, made.row(column).begin());
        }
    });
    return made;
}

std::vector<int> LevelCache::fillFromTiles(Levels& levels, Deadline deadline)
{
    const Viewport& viewport = levels.viewport;
    const int octave = std::ilogb(viewport.samplesPerColumn() / m_grid.hopSamples());
    const double samplesPerCell = std::ldexp(m_grid.hopSamples(), octave);
    const auto cellAt = [&](int column) {
        return std::max<Index>(0, std::llround(viewport.sampleAt(column) / samplesPerCell));
    };
    const RowSampler sampler(viewport, m_grid.bins());
    std::map<Index, TilePtr> tiles;
    std::vector<int> open;
    std::vector<Level> maxima(m_grid.bins());
    for (int column = 0; column < viewport.columns; ++column) {
        std::ranges::fill(maxima, 0);
        bool ready = true;
        for (Index cell = cellAt(column); ready && cell < cellAt(column + 1); ++cell) {
            const auto [place, isNew] = tiles.try_emplace(cell / tileColumns);
            if (isNew) {
                place->second = tile({octave, place->first}, deadline);
            }
            ready = place->second != nullptr;
            if (ready) {
                raiseTo(maxima, place->second->row(cell % tileColumns));
            }
        }
        if (ready) {
            sampler.sample(std::span(maxima), levels.cells.row(column));
        } else {
            open.push_back(column);
        }
    }
    return open;
}

void LevelCache::fillByTransform(Levels& levels, std::span<const int> columns) const
{
    const Viewport& viewport = levels.viewport;
    const FrameGrid grid = gridOf(m_grid.rateHz(), windowFor(viewport));
    const RowSampler sampler(viewport, grid.bins());
    const Range all{0, std::ssize(columns)};
    parallelFor(all.chunkCount(columnsPerTask), [&](Index task) {
        MagnitudeReader reader(*m_recording, grid, m_peak, m_channel);
        std::vector<float> values(grid.bins());
        const Range part = all.chunk(task, columnsPerTask);
        for (const int column : columns.subspan(part.begin, part.size())) {
            readLevels(reader, std::llround(viewport.sampleAt(column + 0.5)), values);
            sampler.sample(std::span(values), levels.cells.row(column));
        }
    });
}

int LevelCache::windowFor(const Viewport& viewport) const
{
    const int usual = m_grid.windowSamples();
    if (viewport.samplesPerColumn() > m_grid.hopSamples()) {
        return usual;
    }
    // A window of N samples blurs N/2 samples and 2 rate/N Hz. This N blurs as many columns as
    // rows.
    const double middle = viewport.rows / 2.0;
    const double hzPerRow = viewport.hzAt(middle) - viewport.hzAt(middle + 1);
    const double balanced = std::sqrt(4 * m_grid.rateHz() * viewport.samplesPerColumn() / hzPerRow);
    return FrameGrid::windowNear(std::clamp(balanced, usual / 16.0, usual * 4.0), 1);
}

} // namespace stemma
