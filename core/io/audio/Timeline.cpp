#include "core/io/audio/Timeline.h"

#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace stemma {
namespace {

/// How far ahead a step has to hold, within these numbers of blocks.
constexpr double lookaheadSeconds = 0.5;
constexpr std::size_t fewestWaiting = 6;
constexpr std::size_t mostWaiting = 128;
/// A larger step is never taken for jitter.
constexpr double widestJitterSeconds = 0.25;
/// Sound that steps back further has started a new clock, as joined files do.
constexpr double longestOverlapSeconds = 1;
/// Less than this is the ordinary slack between sound and picture.
constexpr double noticeableSeconds = 0.1;

Index quantile(std::vector<Index> values, std::size_t divisor)
{
    const auto place = values.begin() + static_cast<Index>(values.size() / divisor);
    std::ranges::nth_element(values, place);
    return values.empty() ? 0 : *place;
}

} // namespace

void Timeline::add(Block block)
{
    const Index decoded = std::exchange(m_decoded, m_decoded + lengthOf(block.interleaved));
    const auto lateness = block.timestamp.transform([&](Index time) { return time - decoded; });
    m_waiting.push_back({std::move(block), decoded, lateness});
    while (m_waiting.size() > mostWaiting ||
           (m_waiting.size() > fewestWaiting &&
            m_decoded - m_waiting[1].decoded > samplesOf(lookaheadSeconds))) {
        placeFirstWaiting();
    }
}

void Timeline::trimEnd(Index samples)
{
    for (Waiting& waiting : m_waiting | std::views::reverse) {
        std::vector<float>& values = waiting.block.interleaved;
        const Index part = std::min(samples, lengthOf(values));
        values.resize(values.size() - part * m_rules.channels);
        samples -= part;
    }
}

void Timeline::flush()
{
    while (!m_waiting.empty()) {
        placeFirstWaiting();
    }
}

void Timeline::padTo(Index samples)
{
    if (ready() < samples) {
        flush();
    }
    const Index padding = std::max<Index>(samples - ready(), 0);
    m_length += padding;
    m_level += padding;
}

void Timeline::take(Index samples, std::span<float> interleaved, int stride)
{
    const SampleRange wanted{m_taken, m_taken + samples};
    m_taken = wanted.end;
    const int channels = m_rules.channels;
    while (!m_placed.empty()) {
        const auto& [values, start] = m_placed.front();
        const SampleRange all{start, start + lengthOf(values)};
        const SampleRange part = all.intersection(wanted);
        if (!part.empty() && stride == channels) {
            std::copy_n(&values[(part.begin - start) * channels], part.size() * channels,
                        &interleaved[(part.begin - wanted.begin) * channels]);
        } else {
            for (Index sample = part.begin; sample < part.end; ++sample) {
                std::copy_n(&values[(sample - start) * channels], channels,
                            &interleaved[(sample - wanted.begin) * stride]);
            }
        }
        m_held -= part.size();
        if (all.end > wanted.end) {
            return;
        }
        m_placed.pop_front();
    }
}

std::vector<std::string> Timeline::warnings() const
{
    std::vector<std::string> warnings;
    if (secondsOf(m_leftOut) > noticeableSeconds) {
        warnings.push_back(std::format("{:.2f} s of its sound lie before the first picture or "
                                       "overlap other sound, and are left out",
                                       secondsOf(m_leftOut)));
    }
    if (m_ignoredJump != 0) {
        warnings.push_back(std::format("its timestamps jump by {:.0f} s, which is ignored",
                                       secondsOf(m_ignoredJump)));
    }
    if (m_rules.hasPicture && secondsOf(std::abs(m_drift)) > noticeableSeconds) {
        warnings.push_back(std::format("its sound drifts, and ends {:.2f} s {} the picture",
                                       secondsOf(std::abs(m_drift)),
                                       m_drift > 0 ? "ahead of" : "behind"));
    }
    return warnings;
}

Index Timeline::samplesOf(double seconds) const
{
    return std::llround(seconds * m_rules.rateHz);
}

double Timeline::secondsOf(Index samples) const
{
    return static_cast<double>(samples) / m_rules.rateHz;
}

Index Timeline::lengthOf(const std::vector<float>& interleaved) const
{
    return std::ssize(interleaved) / m_rules.channels;
}

void Timeline::placeFirstWaiting()
{
    Waiting& first = m_waiting.front();
    std::vector<float>& values = first.block.interleaved;
    if (!m_started) {
        m_lastBlockLength = lengthOf(values);
    }
    if (first.lateness) {
        follow(first);
        m_started = true;
    }
    m_lastBlockLength = lengthOf(values);
    const Index leftOut = std::min(m_toLeaveOut, lengthOf(values));
    values.erase(values.begin(), values.begin() + leftOut * m_rules.channels);
    m_toLeaveOut -= leftOut;
    m_leftOut += leftOut;

    const Index length = lengthOf(values);
    m_placement.add({first.decoded + leftOut, m_length, length});
    if (length > 0) {
        m_placed.push_back({std::move(values), m_length});
    }
    m_length += length;
    m_held += length;
    m_waiting.pop_front();
}

void Timeline::follow(const Waiting& first)
{
    if (!m_started && !m_rules.startsAtZero) {
        m_level = *first.lateness;
    }
    const Index own = *first.lateness - m_level;
    const Index least = leastStep(own);
    if (least != 0 && std::abs(least) > tolerance(first.block)) {
        takeStep(measuredStep(least), first.block);
        return;
    }
    // Filling in for a slow clock would put clicks into sound that is whole.
    m_level += least;
    m_drift += least;
    constexpr double jitterDecay = 0.98;
    const bool isWild = std::abs(own) > samplesOf(widestJitterSeconds);
    m_jitter = std::max(m_jitter * jitterDecay, isWild ? 0 : static_cast<double>(std::abs(own)));
}

Index Timeline::leastStep(Index first) const
{
    Index least = first;
    for (auto waiting = m_waiting.begin(); least != 0 && waiting != m_waiting.end(); ++waiting) {
        if (waiting->lateness) {
            least = std::clamp(*waiting->lateness - m_level, std::min<Index>(least, 0),
                               std::max<Index>(least, 0));
        }
    }
    return least;
}

Index Timeline::tolerance(const Block& block) const
{
    if (!m_started || block.followsDamage) {
        return m_rules.tick;
    }
    std::vector<Index> changes;
    for (const auto& [earlier, later] : m_waiting | std::views::pairwise) {
        if (earlier.lateness && later.lateness) {
            changes.push_back(std::abs(*later.lateness - *earlier.lateness));
        }
    }
    // For even jitter the lower quartile is an eighth of its range, and a few gaps do not move it.
    const Index jitter = std::max<Index>(8 * quantile(changes, 4), std::llround(2 * m_jitter));
    return std::max(samplesOf(m_rules.leastStepSeconds),
                    std::min(jitter, samplesOf(widestJitterSeconds)));
}

Index Timeline::measuredStep(Index least) const
{
    // Less than a usual packet, so that a further gap is not counted in.
    constexpr double sameLevelSeconds = 0.015;
    std::vector<Index> steps;
    for (const Waiting& waiting : m_waiting) {
        if (waiting.lateness &&
            std::abs(*waiting.lateness - m_level - least) <= samplesOf(sameLevelSeconds)) {
            steps.push_back(*waiting.lateness - m_level);
        }
    }
    const Index step = quantile(steps, 2);
    // Packets are lost whole, which tells the length more finely than a rounded timestamp does.
    const Index packet = std::max<Index>(m_lastBlockLength, 1);
    const Index whole =
        packet * std::llround(static_cast<double>(step) / static_cast<double>(packet));
    return (m_started || step < 0) && std::abs(step - whole) <= m_rules.tick ? whole : step;
}

void Timeline::takeStep(Index step, const Block& block)
{
    // Some recorders store nothing while it is quiet, and no more than a timestamp tells of that.
    constexpr double freeSilenceSeconds = 60;
    constexpr Index freeSilencePerSample = 4;
    constexpr double longestFreeSeconds = 600;
    m_level += step;
    if (step > 0) {
        const Index unvouched = std::max<Index>(step - block.vouchedGap, 0);
        if (unvouched > samplesOf(longestFreeSeconds) ||
            m_unvouchedSilence + unvouched >
                samplesOf(freeSilenceSeconds) + freeSilencePerSample * m_decoded) {
            m_ignoredJump = step;
            return;
        }
        m_unvouchedSilence += unvouched;
        m_length += step;
        m_gaps += m_started || block.followsDamage ? step : 0;
    } else if (-step <= (m_started ? (m_rules.hasPicture ? samplesOf(longestOverlapSeconds) : 0)
                                   : m_rules.longestEarlyStart)) {
        m_toLeaveOut -= step;
    } else if (m_rules.hasPicture) {
        m_ignoredJump = step;
    }
}

} // namespace stemma
