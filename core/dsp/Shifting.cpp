#include "core/dsp/Shifting.h"

#include "core/dsp/Masking.h"
#include "core/dsp/Stft.h"

#include <numbers>

namespace stemma {
namespace {

/// Each bin of the result is a tone that takes the energy of the bins that fall on it. Its phase
/// depends only on the time, so frames agree with each other, whichever is made first.
void divideFrequencies(std::span<const Complex> heard, Index frame, int divisor,
                       std::span<Complex> shifted)
{
    std::vector<float> powers(heard.size() / divisor + 2);
    // The first two hold any DC offset.
    for (std::size_t bin = 2; bin < heard.size(); ++bin) {
        powers[(bin + divisor / 2) / divisor] += std::norm(heard[bin]);
    }
    for (Index bin = 1; bin < std::ssize(powers); ++bin) {
        // A hop is a quarter of the window. The square keeps the tones from adding up to a click.
        const double turns = static_cast<double>(bin * frame % 4) / 4 +
                             static_cast<double>(bin * bin) * (std::numbers::phi - 1);
        shifted[bin] =
            std::polar(std::sqrt(powers[bin]),
                       static_cast<float>(2 * std::numbers::pi * (turns - std::floor(turns))));
    }
}

} // namespace

Tracks shiftedDown(Tracks tracks, int divisor)
{
    // Short enough to keep a bat's pulses apart, and long enough to tell their pitch.
    constexpr double windowSeconds = 0.006;
    const int window = FrameGrid::windowNear(windowSeconds, tracks.rateHz);
    const FrameGrid grid(tracks.rateHz, window, window / 4);
    tracks.count = 1;
    tracks.render = [grid, divisor, source = tracks.render](SampleRange range) {
        const FrameRange frames = grid.framesOver(range);
        const SampleRange held = grid.samplesUnder(frames);
        const SampleRange read{std::max<Index>(held.begin, 0), held.end};
        const AudioBlock sound = cutTo(held, source(read).front(), read);
        AudioBlock result(sound.rows(), sound.columns());
        Stft stft(grid);
        std::vector<Complex> heard(grid.bins());
        std::vector<Complex> shifted(grid.bins());
        for (Index channel = 0; channel < sound.rows(); ++channel) {
            for (Index frame = frames.begin; frame < frames.end; ++frame) {
                const Index first = (frame - frames.begin) * grid.hopSamples();
                stft.analyse(sound.row(channel).subspan(first), heard);
                divideFrequencies(heard, frame, divisor, shifted);
                stft.synthesise(shifted, result.row(channel).subspan(first));
            }
        }
        return std::vector<AudioBlock>{cutTo(range, result, held)};
    };
    return tracks;
}

} // namespace stemma
