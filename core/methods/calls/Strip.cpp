#include "core/methods/calls/Strip.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Stft.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace stemma::calls {
namespace {

/// Relative to the recording's peak. It keeps silence from being zero or denormal.
constexpr float leastPower = 1e-16F;

Index ceilingOf(double value)
{
    return static_cast<Index>(std::ceil(value));
}

float triangle(double distance, double halfWidth)
{
    return static_cast<float>(std::max(1 - std::abs(distance) / halfWidth, 0.0));
}

/// As bins x rows. A row that the recording's rate cannot hold gets nothing.
Matrix weightsOfRows(const Lens& lens, Range bins, double binWidthHz)
{
    Matrix weights(Lens::rows, bins.size());
    for (Index row = 0; row < Lens::rows; ++row) {
        const double low = lens.hzAt(static_cast<double>(row));
        const double high = lens.hzAt(static_cast<double>(row + 1));
        const double middle = std::midpoint(low, high) / binWidthHz;
        const double halfWidth = std::max((high - low) / binWidthHz, 1.0);
        for (const Index bin :
             bins.intersection({ceilingOf(middle - halfWidth), ceilingOf(middle + halfWidth)})
                 .indices()) {
            weights(row, bin - bins.begin) = triangle(static_cast<double>(bin) - middle, halfWidth);
        }
    }
    return transposed(withUnitSum(std::move(weights)));
}

float quantileOf(std::span<float> values, double fraction)
{
    const auto place =
        values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace

Strip::Strip(const Soundscape& sound, const Lens& lens, double fromSeconds, double toSeconds)
    : m_lens(lens), m_grid(lens.grid(sound.rateHz())),
      m_channels(sound.channels.empty() ? Area::wholeOf(sound.recording).channels : sound.channels)
{
    const Index window = m_grid.windowSamples();
    const Index hop = m_grid.hopSamples();
    const FrameRange inside{(window - 1) / hop, sound.recording.length() / hop};
    m_frames = inside.intersection(
        {ceilingOf(m_grid.frameAt(fromSeconds)), ceilingOf(m_grid.frameAt(toSeconds))});
    // The first two bins hold any DC offset.
    m_bins = Range{2, m_grid.bins()}.intersection(
        {ceilingOf(lens.hzAt(0) / m_grid.binWidthHz()) - 1,
         ceilingOf(lens.hzAt(Lens::rows) / m_grid.binWidthHz()) + 1});
    m_fine = Matrix(m_frames.size(), m_bins.size(), leastPower);
    m_channelPowers = Matrix(m_frames.size(), std::ssize(m_channels));

    const AudioBlock samples =
        sound.recording.read(m_frames.empty() ? SampleRange() : m_grid.samplesUnder(m_frames));
    const float scale = 1 / (std::max(sound.recording.peak(), 1e-20F) * static_cast<float>(window));
    const Range band = binsIn(lens.lowHz, lens.highHz);
    Stft stft(m_grid);
    std::vector<Complex> spectrum(m_grid.bins());
    std::vector<float> magnitudes(m_bins.size());
    for (Index frame = 0; frame < m_frames.size() && !m_bins.empty(); ++frame) {
        for (const auto [place, channel] : std::views::enumerate(m_channels)) {
            stft.analyse(samples.row(channel).subspan(frame * hop, window), spectrum);
            std::ranges::fill(magnitudes, 0.0F);
            addMagnitudes(magnitudes, std::span(spectrum).subspan(m_bins.begin), scale);
            const auto powers = m_fine.row(frame);
            std::transform(powers.begin(), powers.end(), magnitudes.begin(), powers.begin(),
                           [](float sum, float magnitude) { return sum + magnitude * magnitude; });
            const auto own = std::span(magnitudes).subspan(band.begin, band.size());
            m_channelPowers(frame, place) = dot(own, own);
        }
    }
    m_rows = product(m_fine, weightsOfRows(lens, m_bins, m_grid.binWidthHz()));
}

Strip Strip::around(const Soundscape& sound, const Lens& lens, double seconds)
{
    const double reach = lens.contextSeconds() + lens.seconds / 2;
    return {sound, lens, seconds - reach, seconds + reach};
}

Range Strip::framesIn(double fromSeconds, double toSeconds) const
{
    const auto place = [&](double seconds) {
        return std::clamp<Index>(ceilingOf(m_grid.frameAt(seconds)) - m_frames.begin, 0,
                                 m_frames.size());
    };
    return {place(fromSeconds), place(toSeconds)};
}

Range Strip::binsIn(double lowHz, double highHz) const
{
    const auto place = [&](double hz) {
        return std::clamp<Index>(ceilingOf(hz / m_grid.binWidthHz()) - m_bins.begin, 0,
                                 m_bins.size());
    };
    return {place(lowHz), place(highHz)};
}

double Strip::secondsAt(Index frame) const
{
    return m_grid.centreSeconds(m_frames.begin + frame);
}

double Strip::hzAt(Index bin) const
{
    return static_cast<double>(m_bins.begin + bin) * m_grid.binWidthHz();
}

std::vector<float> Strip::spreadOverBins(std::span<const float> rows) const
{
    std::vector<float> values(m_bins.size());
    for (Index row = 0; row < Lens::rows; ++row) {
        const Index first = row == 0 ? 0 : binsIn(m_lens.hzAt(static_cast<double>(row)), 0).begin;
        std::fill(values.begin() + first, values.end(), rows[row]);
    }
    return values;
}

Matrix Strip::columns(double firstSeconds, double stepSeconds, Index count) const
{
    Matrix pooled(count, Lens::rows);
    const double first = m_grid.frameAt(firstSeconds) - static_cast<double>(m_frames.begin);
    const double step = stepSeconds / m_grid.hopSeconds();
    const double halfWidth = std::max(step, 1.0);
    for (Index column = 0; column < count; ++column) {
        const double middle = first + static_cast<double>(column) * step;
        const Range frames = Range{0, m_frames.size()}.intersection(
            {ceilingOf(middle - halfWidth), ceilingOf(middle + halfWidth)});
        std::array<float, Lens::rows> sum{};
        float weights = 0;
        for (Index frame = frames.begin; frame < frames.end; ++frame) {
            const float weight = triangle(static_cast<double>(frame) - middle, halfWidth);
            addScaled(sum, m_rows.row(frame), weight);
            weights += weight;
        }
        if (weights > 0) {
            addScaled(pooled.row(column), sum, 1 / weights);
        }
    }
    return pooled;
}

std::vector<float> Strip::floorAt(double seconds) const
{
    constexpr Index steps = 20;
    constexpr double quietFraction = 0.3;
    const double reach = m_lens.contextSeconds();
    const double step = m_lens.columnSeconds();
    std::array<std::vector<float>, Lens::rows> courses;
    for (Index number = -steps; number <= steps; ++number) {
        const Matrix column =
            columns(seconds + reach * static_cast<double>(number) / steps, step, 1);
        if (largestMagnitude(column.cells()) > 0) {
            for (auto&& [course, power] : std::views::zip(courses, column.cells())) {
                course.push_back(power);
            }
        }
    }
    std::vector<float> floors(Lens::rows, leastPower);
    for (auto&& [floor, course] : std::views::zip(floors, courses)) {
        floor = course.empty() ? floor : std::max(floor, quantileOf(course, quietFraction));
    }
    // In a clip that is hardly longer than the call, a held note would be its own background.
    const double heard = static_cast<double>(courses[0].size()) * reach / steps;
    if (heard < 1.6 * m_lens.seconds) {
        std::vector<float> real = floors;
        std::erase(real, leastPower);
        const float most = real.empty() ? leastPower : quantileOf(real, quietFraction);
        std::ranges::for_each(floors, [most](float& floor) { floor = std::min(floor, most); });
    }
    return floors;
}

int Strip::loudestChannel(double fromSeconds, double toSeconds) const
{
    const Matrix sums = columnSums(m_channelPowers.rowsIn(framesIn(fromSeconds, toSeconds)));
    return m_channels[std::ranges::max_element(sums.cells()) - sums.cells().begin()];
}

} // namespace stemma::calls
