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

using Column = std::array<float, Lens::rows>;

/// For each row, the value that so many of the columns lie under. All rows go side by side.
Column lowValuesOf(std::span<const std::span<const float>> columns, Index rank)
{
    Column highest;
    highest.fill(HUGE_VALF);
    std::vector<Column> lowest(rank + 1, highest);
    for (const auto column : columns) {
        Column rising;
        std::ranges::copy(column, rising.begin());
        for (Column& kept : lowest) {
            for (Index row = 0; row < Lens::rows; ++row) {
                const float low = std::min(kept[row], rising[row]);
                rising[row] = std::max(kept[row], rising[row]);
                kept[row] = low;
            }
        }
    }
    return lowest.back();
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
    return pooled(firstSeconds, stepSeconds, count, stepSeconds);
}

Matrix Strip::pooled(double firstSeconds, double stepSeconds, Index count, double width) const
{
    Matrix means(count, Lens::rows);
    const double first = m_grid.frameAt(firstSeconds) - static_cast<double>(m_frames.begin);
    const double step = stepSeconds / m_grid.hopSeconds();
    const double halfWidth = std::max(width / m_grid.hopSeconds(), 1.0);
    for (Index column = 0; column < count; ++column) {
        const double middle = first + static_cast<double>(column) * step;
        const Range frames = Range{0, m_frames.size()}.intersection(
            {ceilingOf(middle - halfWidth), ceilingOf(middle + halfWidth)});
        Column sum{};
        float weights = 0;
        for (Index frame = frames.begin; frame < frames.end; ++frame) {
            const float weight = triangle(static_cast<double>(frame) - middle, halfWidth);
            for (Index row = 0; row < Lens::rows; ++row) {
                sum[row] += weight * m_rows(frame, row);
            }
            weights += weight;
        }
        std::ranges::transform(
            sum, means.row(column).begin(),
            [scale = weights > 0 ? 1 / weights : 0](float each) { return each * scale; });
    }
    return means;
}

std::vector<float> Strip::floorAt(double seconds) const
{
    constexpr Index steps = 20;
    const auto quietRank = [](const auto& all) {
        return std::lround(0.3 * static_cast<double>(all.size() - 1));
    };
    const double reach = m_lens.contextSeconds();
    const Matrix around =
        pooled(seconds - reach, reach / steps, 2 * steps + 1, m_lens.columnSeconds());
    std::vector<std::span<const float>> known;
    for (Index column = 0; column < around.rows(); ++column) {
        if (largestMagnitude(around.row(column)) > 0) {
            known.push_back(around.row(column));
        }
    }
    std::vector<float> floors(Lens::rows, leastPower);
    if (known.empty()) {
        return floors;
    }
    raiseTo(floors, lowValuesOf(known, quietRank(known)));
    // In a clip that is hardly longer than the call, a held note would be its own background.
    if (static_cast<double>(known.size()) * reach / steps < 1.6 * m_lens.seconds) {
        std::vector<float> real = floors;
        std::erase(real, leastPower);
        std::ranges::sort(real);
        const float most = real.empty() ? leastPower : real[quietRank(real)];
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
