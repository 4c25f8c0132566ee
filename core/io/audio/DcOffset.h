#pragma once

#include "core/base/Range.h"

#include <span>
#include <vector>

namespace stemma {

/// The part of a recording that is no sound but a fault of the recorder. It is steady, or else it
/// drifts, as it does where takes from two recorders were joined.
class DcOffset {
public:
    DcOffset(int rateHz, int channels);

    /// The energy is the sum of squares of these samples.
    void append(std::span<const float> interleaved, double energy);

    /// Any stretch of sound has some mean, and a small one does no harm.
    bool matters() const { return drifts() || steadyEnergy() > leastSteadyShare * m_energy; }
    /// From one channel's samples, which start at `first`. Does nothing unless it matters.
    void subtractFrom(std::span<float> samples, int channel, Index first) const;
    /// Over all channels; 0 unless it matters.
    double energyIn(SampleRange range) const;

private:
    static constexpr double leastSteadyShare = 0.0025;

    Index wholeBlocks() const { return m_length / m_blockSamples; }
    double steadyEnergy() const;
    bool drifts() const;
    /// The block is held to the whole ones.
    double meanOf(Index block, int channel) const;

    int m_channels;
    Index m_blockSamples;
    Index m_length = 0;
    double m_energy = 0;
    std::vector<double> m_sums;
    /// blocks x channels
    std::vector<double> m_blockSums;
    /// Of the means of the whole blocks.
    double m_blockEnergy = 0;
};

} // namespace stemma
