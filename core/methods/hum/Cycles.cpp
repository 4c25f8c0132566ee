#include "core/methods/hum/Cycles.h"

#include "core/base/Parallel.h"
#include "core/dsp/Fft.h"

#include <cmath>

namespace stemma::hum {
namespace {

/// The points of one cycle. Straight lines between them have the highest harmonic right to -50 dB.
constexpr int cyclePoints = 2048;

/// Calls visit(sample, way, point, part) for some samples after a knot. `way` runs from 0 to 1 at
/// the next knot, and the sample lies `part` of the way from that point of the cycle to the next.
void forEachSample(const MainsPhase& phase, Index knot, SampleRange samples, auto visit)
{
    const double perSample = double{MainsPhase::knotsPerSecond} / phase.rateHz;
    const double first = phase.cycles[knot] - std::floor(phase.cycles[knot]);
    const double turns = phase.cycles[knot + 1] - phase.cycles[knot];
    for (Index sample = samples.begin; sample < samples.end; ++sample) {
        const double way = static_cast<double>(sample) * perSample - static_cast<double>(knot);
        const double place = (1 + first + way * turns) * cyclePoints;
        const auto point = static_cast<Index>(place);
        visit(sample, static_cast<float>(way), point % cyclePoints,
              static_cast<float>(place - static_cast<double>(point)));
    }
}

} // namespace

Index MainsPhase::knotsFor(const Recording& recording)
{
    return (recording.length() - 1) * knotsPerSecond / recording.rateHz() + 2;
}

SampleRange MainsPhase::samplesAfter(Index knot) const
{
    const auto sampleAt = [this](Index at) {
        return (at * rateHz + knotsPerSecond - 1) / knotsPerSecond;
    };
    return {sampleAt(knot), sampleAt(knot + 1)};
}

Harmonics harmonicsOf(const Recording& recording, const MainsPhase& phase, Index harmonics)
{
    constexpr Index knotsPerTask = 50;
    Harmonics found(phase.knots(), recording.channels() * harmonics);
    const Range all{0, phase.knots()};
    const float scale = 2.0F * MainsPhase::knotsPerSecond / static_cast<float>(phase.rateHz);
    parallelFor(all.chunkCount(knotsPerTask), [&](Index task) {
        const Range knots = all.chunk(task, knotsPerTask);
        Fft fft(cyclePoints);
        std::vector<Complex> spectrum(cyclePoints / 2 + 1);
        // For this knot and the next. The last point is the first again.
        Matrix cycles(recording.channels(), cyclePoints + 1);
        for (Index knot = std::max<Index>(knots.begin - 1, 0); knot < knots.end; ++knot) {
            Matrix next(cycles.rows(), cycles.columns());
            const SampleRange samples = knot + 1 < all.end ? phase.samplesAfter(knot) : Range();
            const AudioBlock block = recording.read(samples);
            for (Index channel = 0; channel < cycles.rows(); ++channel) {
                const auto lay = [&](Index sample, float way, Index point, float part) {
                    const float value = block(channel, sample - samples.begin);
                    cycles(channel, point) += value * (1 - way) * (1 - part);
                    cycles(channel, point + 1) += value * (1 - way) * part;
                    next(channel, point) += value * way * (1 - part);
                    next(channel, point + 1) += value * way * part;
                };
                if (!samples.empty()) {
                    forEachSample(phase, knot, samples, lay);
                }
                cycles(channel, 0) += cycles(channel, cyclePoints);
                fft.forward(cycles.row(channel).first(cyclePoints), spectrum);
                for (Index harmonic = 0; knots.contains(knot) && harmonic < harmonics; ++harmonic) {
                    found(knot, channel * harmonics + harmonic) = scale * spectrum[harmonic + 1];
                }
            }
            cycles = std::move(next);
        }
    });
    return found;
}

AudioBlock soundOf(const Harmonics& harmonics, const MainsPhase& phase, Index channels,
                   SampleRange range)
{
    AudioBlock sound(channels, range.size());
    const Index count = harmonics.columns() / channels;
    Fft fft(cyclePoints);
    std::vector<Complex> spectrum(cyclePoints / 2 + 1);
    Matrix cycles(2, cyclePoints + 1);
    const Range knots = Range{range.begin * MainsPhase::knotsPerSecond / phase.rateHz,
                              range.end * MainsPhase::knotsPerSecond / phase.rateHz + 1}
                            .intersection({0, phase.knots() - 1});
    for (Index channel = 0; channel < channels; ++channel) {
        for (const Index knot : knots.indices()) {
            for (const Index side : {0, 1}) {
                std::ranges::copy(harmonics.row(knot + side).subspan(channel * count, count),
                                  spectrum.begin() + 1);
                fft.inverse(spectrum, cycles.row(side).first(cyclePoints));
                cycles(side, cyclePoints) = cycles(side, 0);
            }
            forEachSample(
                phase, knot, phase.samplesAfter(knot).intersection(range),
                [&](Index sample, float way, Index point, float part) {
                    const auto at = [&](Index side) {
                        return (1 - part) * cycles(side, point) + part * cycles(side, point + 1);
                    };
                    sound(channel, sample - range.begin) = ((1 - way) * at(0) + way * at(1)) / 2;
                });
        }
    }
    return sound;
}

} // namespace stemma::hum
