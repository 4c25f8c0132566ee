#include "core/methods/hum/Hum.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Tracks.h"
#include "core/io/files/Npy.h"
#include "core/methods/hum/Mains.h"
#include "core/methods/hum/Tracking.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace stemma {

std::shared_ptr<const Hum> Hum::in(const Recording& recording, const Progress& progress)
{
    const std::optional<double> mainsHz = hum::mainsHzIn(recording);
    if (!mainsHz) {
        return nullptr;
    }
    auto [phase, harmonics] = hum::track(recording, *mainsHz, progress);
    return std::make_shared<const Hum>(std::move(phase), std::move(harmonics),
                                       recording.channels());
}

AudioBlock Hum::heardIn(const SoundReader& sound, SampleRange range) const
{
    constexpr Index leastZeros = 32;
    const SampleRange inside = range.intersection({0, sound.length});
    AudioBlock hum = cutTo(range, hum::soundOf(m_harmonics, m_phase, m_channels, inside), inside);
    const SampleRange wide = range.widened(leastZeros);
    const AudioBlock samples = sound.read(wide);
    for (Index channel = 0; channel < hum.rows(); ++channel) {
        const auto row = samples.row(channel);
        for (auto end = row.begin(); end != row.end();) {
            const auto first = std::search_n(end, row.end(), leastZeros, 0.0F);
            end = std::find_if(first, row.end(), [](float sample) { return sample != 0; });
            const SampleRange silence = Range{first - row.begin(), end - row.begin()}
                                            .shifted(wide.begin)
                                            .intersection(range);
            for (const Index sample : silence.indices()) {
                hum(channel, sample - range.begin) = 0;
            }
        }
    }
    return hum;
}

RecordingPtr Hum::takenFrom(const Recording& recording, const Progress& progress) const
{
    const Tracks rest{
        1, recording.rateHz(), m_channels, {0, recording.length()}, [&](SampleRange range) {
            return std::vector{difference(recording.read(range), heardIn(recording, range))};
        }};
    // The recording has had the memory that samples may take, so a long one's copy lies on disk.
    const auto copy = std::make_shared<Recording>(
        recording.rateHz(), m_channels, Origin{recording.path()}, Recording::memoryBudget() / 8);
    rest.stream([&](int, const AudioBlock& block) { copy->append(block); }, progress);
    return copy;
}

Factors Hum::factorsOn(const FrameGrid& grid, Index frames) const
{
    const Index count = m_harmonics.columns() / m_channels;
    Matrix levels(m_phase.knots(), count);
    for (Index cell = 0; const std::complex<float> value : m_harmonics.cells()) {
        const auto [knot, column] = std::div(cell++, m_harmonics.columns());
        levels(knot, column % count) += std::abs(value) / static_cast<float>(m_channels);
    }
    const double hz = (m_phase.cycles.back() - m_phase.cycles.front()) *
                      hum::MainsPhase::knotsPerSecond / static_cast<double>(m_phase.knots() - 1);
    const Matrix sums = withUnitSum(columnSums(levels));
    Factors factors{Matrix(frames, 1), Matrix(1, grid.bins(), 1e-12F)};
    for (Index harmonic = 0; harmonic < count; ++harmonic) {
        // Under a Hann window, a tone covers four bins, whose magnitudes add up to twice its own.
        const double place = hz * static_cast<double>(harmonic + 1) / grid.binWidthHz();
        const auto below = static_cast<Index>(place);
        for (const Index bin :
             Range{below - 1, below + 3}.intersection({0, grid.bins()}).indices()) {
            factors.bases(0, bin) +=
                sums(0, harmonic) *
                static_cast<float>(2 - std::abs(static_cast<double>(bin) - place));
        }
    }
    factors.bases = withUnitSum(std::move(factors.bases));
    const Matrix totals = rowSums(levels);
    for (Index frame = 0; frame < frames; ++frame) {
        const Index knot = std::lround(grid.centreSeconds(frame) * hum::MainsPhase::knotsPerSecond);
        factors.activations(frame, 0) =
            2 * totals(std::clamp<Index>(knot, 0, totals.rows() - 1), 0) + 1e-20F;
    }
    return factors;
}

double Hum::energy() const
{
    const auto values = m_harmonics.cells();
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                 [](std::complex<double> value) { return std::norm(value); }) /
           2 * m_phase.rateHz / hum::MainsPhase::knotsPerSecond;
}

Archive Hum::arrays() const
{
    Table<double> cycles(1, m_phase.knots());
    std::ranges::copy(m_phase.cycles, cycles.cells().begin());
    Matrix parts(m_harmonics.rows(), 2 * m_harmonics.columns());
    for (auto next = parts.cells().begin(); const std::complex<float> value : m_harmonics.cells()) {
        *next++ = value.real();
        *next++ = value.imag();
    }
    return {{"hum-cycles", toNpy(cycles)}, {"hum", toNpy(parts)}};
}

std::shared_ptr<const Hum> Hum::restore(const SavedParts& saved, const Recording& recording)
{
    if (!saved.has("hum")) {
        return nullptr;
    }
    // Unlike a mask, a waveform is right only to the sample.
    if (saved.hasMoved) {
        return in(recording);
    }
    hum::MainsPhase phase{
        recording.rateHz(),
        {std::from_range, fromNpy<double>(saved.array("hum-cycles"), 1, {}).cells()}};
    const Matrix parts = fromNpy<float>(saved.array("hum"), phase.knots(), {});
    const Index each = parts.columns() / 2 / recording.channels();
    const auto isSane = [](double step) { return step > 0 && step < 100; };
    require(phase.knots() > 1 && each > 0 && each < 1000 && std::abs(phase.cycles.front()) < 100 &&
                parts.columns() == 2 * each * recording.channels() &&
                std::ranges::all_of(phase.cycles | std::views::pairwise_transform(
                                                       [](double a, double b) { return b - a; }),
                                    isSane) &&
                std::ranges::all_of(
                    parts.cells(), [](float x) { return std::abs(x) < 1e15F; }),
            "the hum is absurd");
    hum::Harmonics harmonics(phase.knots(), parts.columns() / 2);
    for (auto next = parts.cells().begin(); std::complex<float>& value : harmonics.cells()) {
        value = {next[0], next[1]};
        next += 2;
    }
    return std::make_shared<const Hum>(std::move(phase), std::move(harmonics),
                                       recording.channels());
}

} // namespace stemma
