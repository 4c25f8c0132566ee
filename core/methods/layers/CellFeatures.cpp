#include "core/methods/layers/CellFeatures.h"

#include "core/dsp/Fft.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numbers>

namespace stemma::hearing {
namespace {

constexpr Index bands = CellGrid::bands;
constexpr Index referenceReach = 48;
constexpr Index contrastReach = 64;
constexpr Index smoothingReach = 2;
/// With that of the network, which still asks for powers and for what is live.
constexpr Index longestReach = 400;

/// Each product, with the frame before or the bin above, has its real part, its imaginary part and
/// its magnitude.
enum Sum : Index { Power, WithBefore, WithAbove = WithBefore + 3, Sums = WithAbove + 3 };

/// A frame's spectrum in one channel.
struct Spectrum {
    std::vector<Complex> bins;
    std::vector<float> magnitudes;
};

/// The sums are of products, so channels add without cancelling each other.
void addSums(const Spectrum& now, const Spectrum& before, std::span<float> sums)
{
    // A steady partial at a bin's own frequency advances by a quarter turn for each bin.
    constexpr std::array turns{Complex(1, 0), Complex(0, -1), Complex(-1, 0), Complex(0, 1)};
    const auto timesConjugate = [](Complex a, Complex b) {
        return Complex(a.real() * b.real() + a.imag() * b.imag(),
                       a.imag() * b.real() - a.real() * b.imag());
    };
    for (Index band = 0; band < bands; ++band) {
        const Range bins = CellGrid::binsOf(band).intersection({0, std::ssize(now.bins) - 1});
        std::array<float, Sums> sum{};
        for (Index bin = bins.begin; bin < bins.end; ++bin) {
            const Complex advance = timesConjugate(timesConjugate(now.bins[bin], before.bins[bin]),
                                                   std::conj(turns[bin % 4]));
            const Complex slope = timesConjugate(now.bins[bin + 1], now.bins[bin]);
            const float size = now.magnitudes[bin];
            const std::array<float, Sums> terms{size * size,
                                                advance.real(),
                                                advance.imag(),
                                                size * before.magnitudes[bin],
                                                slope.real(),
                                                slope.imag(),
                                                size * now.magnitudes[bin + 1]};
            std::ranges::transform(sum, terms, sum.begin(), std::plus());
        }
        for (Index kind = 0; kind < Sums; ++kind) {
            sums[kind * bands + band] += sum[kind];
        }
    }
}

float floorOf(Index band, float reference)
{
    return 1e-9F * reference * static_cast<float>(CellGrid::binsOf(band).size());
}

void takeDecimalLogarithm(std::span<float> values)
{
    takeLogarithm(values, 1e-37F);
    std::ranges::for_each(values, [](float& value) { value *= std::numbers::log10e_v<float>; });
}

} // namespace

CellFeatures::CellFeatures(const Recording& recording)
    : m_recording(recording), m_grid(recording.rateHz()),
      m_steps(m_grid.stepsFor(recording.length())),
      m_sums(m_steps, referenceReach + smoothingReach + contrastReach, 2 * Sums, bands),
      m_powers(m_steps, longestReach, 1, bands), m_totals(m_steps, longestReach, 1, 1),
      m_references(m_steps, longestReach, 1, 1), m_levels(m_steps, longestReach, 1, bands),
      m_smoothLevels(m_steps, longestReach, 1, bands)
{
}

std::vector<Pass> CellFeatures::passes()
{
    const auto smooth = [this](Index step) {
        std::ranges::copy(meanOver(m_levels, Range{step, step + 1}.widened(smoothingReach)),
                          m_smoothLevels.at(step).begin());
    };
    const auto eachStep = [](auto action) {
        return [action](Range steps) { std::ranges::for_each(steps.indices(), action); };
    };
    return {{0, std::bind_front(&CellFeatures::measure, this)},
            {referenceReach, eachStep(std::bind_front(&CellFeatures::takeLevel, this))},
            {smoothingReach, eachStep(smooth)},
            {contrastReach, [](Range) {}, true}};
}

void CellFeatures::measure(Range steps)
{
    const int window = m_grid.windowSamples;
    const FrameRange frames{2 * steps.begin - 1, 2 * steps.end};
    const Index first = m_grid.firstSampleOf(frames.begin);
    const AudioBlock sound =
        m_recording.read({first, m_grid.firstSampleOf(frames.end - 1) + window});
    std::vector<float> taper(window);
    for (int sample = 0; sample < window; ++sample) {
        taper[sample] = std::sin(std::numbers::pi_v<float> * (static_cast<float>(sample) + 0.5F) /
                                 static_cast<float>(window)) /
                        std::max(m_recording.peak(), 1e-30F);
    }
    Fft fft(window);
    Matrix sums(2 * steps.size(), Sums * bands);
    std::vector<float> tapered(window);
    Spectrum now{std::vector<Complex>(window / 2 + 1), {}};
    Spectrum before = now;
    for (Index channel = 0; channel < sound.rows(); ++channel) {
        for (const Index frame : frames.indices()) {
            std::swap(now, before);
            std::ranges::transform(taper,
                                   sound.row(channel).subspan(m_grid.firstSampleOf(frame) - first),
                                   tapered.begin(), std::multiplies());
            fft.forward(tapered, now.bins);
            now.magnitudes.assign(now.bins.size(), 0);
            addMagnitudes(now.magnitudes, now.bins, 1);
            if (frame > frames.begin) {
                addSums(now, before, sums.row(frame - frames.begin - 1));
            }
        }
    }
    m_sums.write(steps, sums);
    for (const Index step : steps.indices()) {
        const auto both = m_sums.at(step);
        const auto powers = m_powers.at(step);
        std::ranges::transform(both.first(bands), both.subspan(Sums * bands), powers.begin(),
                               [](float a, float b) { return (a + b) / 2; });
        m_totals.at(step)[0] = std::accumulate(powers.begin(), powers.end(), 0.0F);
    }
}

void CellFeatures::takeLevel(Index step)
{
    float sum = 0;
    float live = 0;
    for (const Index near : Range{step, step + 1}.widened(referenceReach).indices()) {
        if (isLive(near)) {
            sum += std::sqrt(m_totals.at(near)[0]);
            ++live;
        }
    }
    const float mean = sum / std::max(live, 1.0F);
    const float reference = m_references.at(step)[0] = mean * mean + silentPower;
    for (Index band = 0; band < bands; ++band) {
        m_levels.at(step)[band] = m_powers.at(step)[band] + floorOf(band, reference);
    }
    takeDecimalLogarithm(m_levels.at(step));
}

std::vector<float> CellFeatures::meanOver(Ring& ring, Range steps)
{
    std::vector<ScaledRow> terms;
    for (Index step = steps.begin; step < steps.end; ++step) {
        if (isLive(step)) {
            terms.push_back({ring.at(step).data(), 0});
        }
    }
    for (ScaledRow& term : terms) {
        term.scale = 1 / static_cast<float>(terms.size());
    }
    std::vector<float> mean(bands);
    addScaledRows(mean, terms);
    return mean;
}

/// features x bands
Matrix CellFeatures::featuresOf(Index step)
{
    Matrix features(count, bands);
    std::vector<float> lowest(bands, HUGE_VALF);
    for (Index near = step - contrastReach; near <= step + contrastReach; ++near) {
        if (isLive(near)) {
            std::ranges::transform(lowest, m_smoothLevels.at(near), lowest.begin(),
                                   [](float a, float b) { return std::min(a, b); });
        }
    }
    Index next = 0;
    for (const auto& base : {meanOver(m_levels, {step - contrastReach, step + 1}),
                             meanOver(m_levels, {step, step + contrastReach + 1}), lowest}) {
        std::ranges::transform(
            m_levels.at(step), base, features.row(next++).begin(),
            [](float level, float usual) { return std::clamp(level - usual, -4.0F, 6.0F) / 1.5F; });
    }
    const float reference = m_references.at(step)[0];
    std::ranges::fill(features.row(next++),
                      std::log10(m_totals.at(step)[0] / reference + 1e-6F) / 2);
    for (Index frame = 0; frame < 2; ++frame, next += 6) {
        const auto sums = m_sums.at(step).subspan(frame * Sums * bands);
        for (Index band = 0; band < bands; ++band) {
            const auto sum = [&](Index kind) { return sums[kind * bands + band]; };
            const float floor = floorOf(band, reference);
            const float relative = (sum(Power) + floor) / reference;
            features(next, band) = relative / static_cast<float>(CellGrid::binsOf(band).size());
            features(next + 1, band) = 3 * std::sqrt(std::sqrt(relative));
            for (const Index part : {0, 1}) {
                features(next + 2 + part, band) =
                    sum(WithBefore + part) / (sum(WithBefore + 2) + floor);
                features(next + 4 + part, band) =
                    sum(WithAbove + part) / (sum(WithAbove + 2) + floor);
            }
        }
        takeDecimalLogarithm(features.row(next));
        std::ranges::for_each(features.row(next), [](float& level) { level = level / 2 + 2.5F; });
    }
    return features;
}

Matrix CellFeatures::of(Range steps)
{
    Matrix rows(steps.size() * bands, 3 * count);
    std::vector<float> padded((bands + 2) * count);
    for (Index step = steps.begin; step < steps.end; ++step) {
        if (isLive(step)) {
            std::ranges::copy(transposed(featuresOf(step)).cells(), padded.begin() + count);
            for (Index band = 0; band < bands; ++band) {
                std::copy_n(&padded[band * count], 3 * count,
                            &rows((step - steps.begin) * bands + band, 0));
            }
        }
    }
    return rows;
}

} // namespace stemma::hearing
