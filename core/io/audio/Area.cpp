#include "core/io/audio/Area.h"

#include "core/base/Errors.h"

#include <format>
#include <numeric>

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

} // namespace stemma
