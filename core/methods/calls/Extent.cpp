#include "core/methods/calls/Extent.h"

#include "core/dsp/Rows.h"

#include <cmath>

namespace stemma::calls {
namespace {

/// The values round the highest that reach this share of it, across gaps of up to so many.
Range stretchRoundPeak(std::span<const float> values, float share, Index widestGap)
{
    const Index peak = std::ranges::max_element(values) - values.begin();
    const auto lastOne = [&](Index way) {
        Index last = peak;
        for (Index place = peak;
             Range{0, std::ssize(values)}.contains(place) && std::abs(place - last) <= widestGap;
             place += way) {
            last = values[place] >= share * values[peak] ? place : last;
        }
        return last;
    };
    return {lastOne(-1), lastOne(1) + 1};
}

bool isMuchLess(Range part, Range whole)
{
    return part.size() * 10 < whole.size() * 6;
}

} // namespace

Extent Extent::of(const Area& box, const Soundscape& sound)
{
    const auto rateHz = static_cast<double>(sound.rateHz());
    return {static_cast<double>(box.samples.begin) / rateHz,
            static_cast<double>(box.samples.end) / rateHz, box.lowHz * sound.expansion,
            std::min(box.highHz * sound.expansion, rateHz / 2)};
}

Extent drawnIn(const Extent& box, const Soundscape& sound, bool mayHoldSeveral)
{
    const Strip strip = Strip::around(sound, box.lens(), box.middleSeconds());
    const Range frames = strip.framesIn(box.startSeconds, box.endSeconds);
    const Range bins = strip.binsIn(box.lowHz, box.highHz);
    if (frames.empty() || bins.empty()) {
        return box;
    }
    const Matrix floors = rowOf(strip.spreadOverBins(strip.floorAt(box.middleSeconds())));
    const Matrix over =
        withRepeated(strip.fine().rowsIn(frames), floors, [](float power, float floor) {
            return std::max(power - 8 * floor, 0.0F);
        }).columnsIn(bins);

    // A pause of this length parts two calls, in the range that people hear.
    constexpr double pauseSeconds = 0.15;
    const double hop = strip.grid().hopSeconds();
    const double pause = pauseSeconds * std::min(1.0, 6000 / (box.highHz - box.lowHz) * 4);
    const Range times =
        stretchRoundPeak(rowSums(over).cells(), 0.003F,
                         mayHoldSeveral ? std::lround(pause / hop) + 1 : frames.size());
    const Range band =
        stretchRoundPeak(columnSums(over.rowsIn(times)).cells(), 0.003F, bins.size());

    Extent tight = box;
    if (isMuchLess(times.widened(1), frames)) {
        tight.startSeconds = strip.secondsAt(frames.begin + times.begin - 1);
        tight.endSeconds = strip.secondsAt(frames.begin + times.end);
    }
    if (isMuchLess(band.widened(1), bins)) {
        tight.lowHz = strip.hzAt(bins.begin + band.begin - 1);
        tight.highHz = strip.hzAt(bins.begin + band.end);
    }
    // A far smaller box gets a finer lens, which may show that it is smaller still.
    const bool isFarSmaller = (times.size() + 2) * 4 < frames.size();
    return isFarSmaller ? drawnIn(tight, sound, false) : tight;
}

} // namespace stemma::calls
