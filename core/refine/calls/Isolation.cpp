#include "core/refine/calls/Isolation.h"

#include "core/dsp/Masking.h"
#include "core/dsp/Rows.h"
#include "core/methods/Settings.h"
#include "core/methods/calls/Extent.h"
#include "core/methods/pointing/Examples.h"

namespace stemma {
namespace {

/// A call's share of some frames' bins. It has none of any other.
struct CallShares {
    FrameGrid grid;
    FrameRange frames;
    Matrix shares;
};

CallShares sharesByNetwork(const Recording& recording, const Area& box)
{
    const FrameGrid grid = ComponentSettings().grid(recording.rateHz());
    const pointing::Place place =
        pointing::exampleIn(recording, grid, {&box, 1}, false, pointing::Judges::builtIn())
            .place.value();
    const Bands bands(grid.bins(), pointing::bandResolution);
    Matrix shares(place.frames.size(), grid.bins());
    for (Index row = 0; row < shares.rows(); ++row) {
        for (Index bin = 0; bin < grid.bins(); ++bin) {
            shares(row, bin) = place.mask(row, bands.bandOf(bin));
        }
    }
    return {grid, place.frames, std::move(shares)};
}

/// What stands over the background, at the call's own resolution.
CallShares sharesOverFloor(const Recording& recording, const Area& box)
{
    const calls::Soundscape sound{recording};
    const calls::Extent extent = calls::Extent::of(box, sound);
    const calls::Lens lens = extent.lens();
    const calls::Strip strip = calls::Strip::around(sound, lens, extent.middleSeconds());
    const FrameGrid& grid = strip.grid();
    const Range rows = strip.framesIn(extent.startSeconds - lens.seconds / 4,
                                      extent.endSeconds + lens.seconds / 3);
    const std::vector<float> floors = strip.spreadOverBins(strip.floorAt(extent.middleSeconds()));
    const Matrix powers = smoothed(strip.fine().rowsIn(rows), 1);
    const Index firstBin = std::lround(strip.hzAt(0) / grid.binWidthHz());
    Matrix shares(rows.size(), grid.bins());
    for (Index row = 0; row < powers.rows(); ++row) {
        for (Index bin = 0; bin < powers.columns(); ++bin) {
            shares(row, firstBin + bin) = std::max(1 - 4 * floors[bin] / powers(row, bin), 0.0F);
        }
    }
    return {grid, rows.shifted(std::lround(grid.frameAt(strip.secondsAt(0)))), std::move(shares)};
}

} // namespace

bool networkHears(const Recording& recording, const Area& box)
{
    // It was fitted on what people hear, under a window of some 40 ms.
    const double seconds = static_cast<double>(box.samples.size()) / recording.rateHz();
    return seconds >= 0.03 && box.lowHz <= 18000;
}

Tracks callAlone(const RecordingPtr& recording, const Area& box)
{
    // It would listen to only a part of a longer one.
    const bool isShort = static_cast<double>(box.samples.size()) <=
                         pointing::longestExampleSeconds * recording->rateHz();
    const auto call = std::make_shared<const CallShares>((isShort && networkHears(*recording, box)
                                                              ? sharesByNetwork
                                                              : sharesOverFloor)(*recording, box));
    const auto render = [recording, call](SampleRange range) {
        const auto makeMasks = [&](Index frame, Matrix& masks) {
            for (Index bin = 0; bin < masks.columns(); ++bin) {
                masks(0, bin) = call->frames.contains(frame)
                                    ? call->shares(frame - call->frames.begin, bin)
                                    : 0;
                masks(1, bin) = 1 - masks(0, bin);
            }
        };
        return applyMasks(*recording, call->grid, range, rowOf(std::array{1.0F, 0.0F}), makeMasks);
    };
    return {1, recording->rateHz(), recording->channels(), {0, recording->length()}, render};
}

} // namespace stemma
