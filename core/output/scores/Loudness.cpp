#include "core/output/scores/Loudness.h"

#include "core/dsp/Rows.h"

#include <ebur128.h>

namespace stemma {

std::optional<double> loudnessOf(const Tracks& tracks, const Progress& progress)
{
    constexpr int lowestRateHz = 8000;
    constexpr int surround = 6;
    const auto destroy = [](ebur128_state* state) { ebur128_destroy(&state); };
    const std::unique_ptr<ebur128_state, decltype(destroy)> meter(
        tracks.rateHz >= lowestRateHz ? ebur128_init(tracks.channels, tracks.rateHz, EBUR128_MODE_I)
                                      : nullptr);
    if (!meter) {
        return std::nullopt;
    }
    for (int channel = 0; tracks.channels != surround && channel < tracks.channels; ++channel) {
        ebur128_set_channel(meter.get(), channel, EBUR128_CENTER);
    }
    tracks.stream(
        [&](int track, const AudioBlock& block) {
            if (track == 0 &&
                ebur128_add_frames_float(meter.get(), transposed(block).cells().data(),
                                         block.columns()) != EBUR128_SUCCESS) {
                throw std::bad_alloc();
            }
        },
        progress);
    double loudness = 0;
    ebur128_loudness_global(meter.get(), &loudness);
    return loudness;
}

} // namespace stemma
