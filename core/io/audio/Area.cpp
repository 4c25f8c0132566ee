#include "core/io/audio/Area.h"

#include "core/base/Errors.h"

#include <cmath>
#include <format>

namespace stemma {

Area Area::wholeOf(const Recording& recording)
{
    return {{0, recording.length()},
            0,
            recording.rateHz() / 2.0,
            Range{0, recording.channels()}.indices<int>()};
}

Area Area::within(const Recording& recording) const
{
    const Area whole = wholeOf(recording);
    Area area{samples.intersection(whole.samples), std::max(lowHz, 0.0),
              std::min(highHz, whole.highHz), channels};
    std::ranges::sort(area.channels);
    area.channels.erase(std::unique(area.channels.begin(), area.channels.end()),
                        area.channels.end());
    if (area.samples.empty()) {
        throw SettingsError(std::format("the time range holds nothing of the recording's {:.3f} s",
                                        recording.seconds()));
    }
    if (!(area.lowHz < area.highHz)) {
        throw SettingsError(
            std::format("the band holds nothing of the recording's 0 to {:.10g} Hz", whole.highHz));
    }
    if (area.channels.empty() || !std::ranges::includes(whole.channels, area.channels)) {
        throw SettingsError(std::format("choose channels from 1 to {}", recording.channels()));
    }
    return area;
}

bool Area::holds(const Area& other) const
{
    return samples.hull(other.samples) == samples && lowHz <= other.lowHz &&
           other.highHz <= highHz && std::ranges::includes(channels, other.channels);
}

bool Area::overlaps(const Area& other) const
{
    return !samples.intersection(other.samples).empty() && lowHz < other.highHz &&
           other.lowHz < highHz &&
           std::ranges::find_first_of(channels, other.channels) != channels.end();
}

Area Area::intersection(const Area& other) const
{
    Area both{samples.intersection(other.samples),
              std::max(lowHz, other.lowHz),
              std::min(highHz, other.highHz),
              {}};
    std::ranges::set_intersection(channels, other.channels, std::back_inserter(both.channels));
    return both;
}

Area hullOf(std::span<const Area> shape)
{
    return std::ranges::fold_left(shape, shape.front(), [](const Area& hull, const Area& box) {
        return Area{hull.samples.hull(box.samples), std::min(hull.lowHz, box.lowHz),
                    std::max(hull.highHz, box.highHz), hull.channels};
    });
}

Area AreaRequest::of(const Recording& recording) const
{
    const auto sampleAt = [&](double seconds) {
        return std::llround(std::min(seconds, recording.seconds()) * recording.rateHz());
    };
    Area area = Area::wholeOf(recording);
    area.samples = {sampleAt(startSeconds.value_or(0)),
                    sampleAt(endSeconds.value_or(recording.seconds()))};
    area.lowHz = lowHz.value_or(area.lowHz);
    area.highHz = highHz.value_or(area.highHz);
    if (!channels.empty()) {
        area.channels = channels;
        std::ranges::for_each(area.channels, [](int& channel) { --channel; });
    }
    return area.within(recording);
}

} // namespace stemma
