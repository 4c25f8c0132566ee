#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/dsp/Viewport.h"
#include "core/io/audio/Recording.h"

#include <chrono>
#include <map>

namespace stemma {

/// A level in steps of half a dB. The highest is that of a sine at the recording's peak.
using Level = std::uint8_t;
constexpr int levelsPerDb = 2;
constexpr int topLevel = 255;

/// A picture of a spectrogram, before it has colours.
struct Levels {
    Viewport viewport;
    Table<Level> cells; ///< columns x rows
    /// False if some columns show one moment each, where their maxima are still to be computed.
    bool complete = true;
};

/// Makes pictures of one recording. Zoomed in, every column is a transform of its own, under a
/// window that suits the zoom. Zoomed out, columns come from a cached pyramid of maxima, so a click
/// stays visible and the cost follows the pixels. One calling thread at a time.
class LevelCache {
public:
    /// Levels are relative to `peak`. They are of one channel, or of all together.
    LevelCache(RecordingPtr recording, float peak, std::optional<int> channel = {});

    /// Spends at most about `patience` on maxima. Asking again goes on from there.
    Levels picture(const Viewport& viewport, std::chrono::milliseconds patience);

private:
    using Deadline = std::chrono::steady_clock::time_point;
    using Tile = Table<Level>;             ///< columns x bins
    using TileKey = std::pair<int, Index>; ///< Each column covers 2^first frames.
    using TilePtr = std::shared_ptr<const Tile>;

    /// Null if the deadline passed first.
    TilePtr tile(TileKey key, Deadline deadline);
    Tile transformTile(Index number) const;
    /// Fills the columns that have their maxima, and returns the others.
    std::vector<int> fillFromTiles(Levels& levels, Deadline deadline);
    void fillByTransform(Levels& levels, std::span<const int> columns) const;
    int windowFor(const Viewport& viewport) const;

    RecordingPtr m_recording;
    float m_peak;
    std::optional<int> m_channel;
    FrameGrid m_grid;
    std::map<TileKey, TilePtr> m_tiles;
};

} // namespace stemma
