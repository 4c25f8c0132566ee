#include "core/io/audio/AreaRequest.h"

#include <cmath>

namespace stemma {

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
