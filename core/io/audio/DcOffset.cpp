#include "core/io/audio/DcOffset.h"

#include <array>
#include <cmath>

namespace stemma {

// Means of a quarter of a second pass what is under about 2 Hz. A very low rate is meant for that.
DcOffset::DcOffset(int rateHz, int channels)
    : m_channels(channels), m_blockSamples(std::max(rateHz / 4, 2000)), m_sums(channels)
{
}

void DcOffset::append(std::span<const float> interleaved, double energy)
{
    m_energy += energy;
    while (!interleaved.empty()) {
        const Index block = wholeBlocks();
        const Index samples =
            std::min((block + 1) * m_blockSamples - m_length, std::ssize(interleaved) / m_channels);
        m_length += samples;
        m_blockSums.resize((block + 1) * m_channels);
        for (int channel = 0; channel < m_channels; ++channel) {
            // Four sums, since one would wait for each addition.
            std::array<double, 4> sums{};
            const Index fours = samples / 4 * 4;
            for (Index first = 0; first < fours; first += 4) {
                for (Index lane = 0; lane < 4; ++lane) {
                    sums[lane] += interleaved[(first + lane) * m_channels + channel];
                }
            }
            for (Index sample = fours; sample < samples; ++sample) {
                sums[0] += interleaved[sample * m_channels + channel];
            }
            const double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            m_sums[channel] += sum;
            const double ofBlock = m_blockSums[block * m_channels + channel] += sum;
            m_blockEnergy +=
                block < wholeBlocks() ? ofBlock * ofBlock / static_cast<double>(m_blockSamples) : 0;
        }
        interleaved = interleaved.subspan(samples * m_channels);
    }
}

void DcOffset::subtractFrom(std::span<float> samples, int channel, Index first) const
{
    if (drifts()) {
        // A line through the middles of the blocks, since steps would click.
        const SampleRange all{first, first + std::ssize(samples)};
        for (Index block = first / m_blockSamples - 1; block * m_blockSamples < all.end; ++block) {
            const Index middle = block * m_blockSamples + m_blockSamples / 2;
            const double mean = meanOf(block, channel);
            const double slope =
                (meanOf(block + 1, channel) - mean) / static_cast<double>(m_blockSamples);
            const SampleRange part = all.intersection({middle, middle + m_blockSamples});
            for (Index sample = part.begin; sample < part.end; ++sample) {
                samples[sample - first] -=
                    static_cast<float>(mean + slope * static_cast<double>(sample - middle));
            }
        }
    } else if (matters()) {
        const auto mean = static_cast<float>(m_sums[channel] / static_cast<double>(m_length));
        std::ranges::for_each(samples, [mean](float& sample) { sample -= mean; });
    }
}

double DcOffset::energyIn(SampleRange range) const
{
    if (!drifts()) {
        return matters() ? steadyEnergy() * static_cast<double>(range.size()) /
                               static_cast<double>(m_length)
                         : 0;
    }
    double energy = 0;
    for (Index block = range.begin / m_blockSamples; block * m_blockSamples < range.end; ++block) {
        const Index samples =
            range.intersection({block * m_blockSamples, (block + 1) * m_blockSamples}).size();
        for (int channel = 0; channel < m_channels; ++channel) {
            energy += std::pow(meanOf(block, channel), 2) * static_cast<double>(samples);
        }
    }
    return energy;
}

double DcOffset::steadyEnergy() const
{
    return std::inner_product(m_sums.begin(), m_sums.end(), m_sums.begin(), 0.0) /
           static_cast<double>(std::max<Index>(m_length, 1));
}

bool DcOffset::drifts() const
{
    // The rumble of a helicopter reaches a tenth.
    constexpr double leastShare = 0.25;
    const double steady = steadyEnergy();
    const double covered = static_cast<double>(wholeBlocks() * m_blockSamples) /
                           static_cast<double>(std::max<Index>(m_length, 1));
    return wholeBlocks() > 1 && m_blockEnergy / covered - steady > leastShare * (m_energy - steady);
}

double DcOffset::meanOf(Index block, int channel) const
{
    return m_blockSums[std::clamp<Index>(block, 0, wholeBlocks() - 1) * m_channels + channel] /
           static_cast<double>(m_blockSamples);
}

} // namespace stemma
