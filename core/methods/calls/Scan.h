#pragma once

#include "core/base/Progress.h"
#include "core/methods/calls/Candidates.h"

namespace stemma::calls {

/// Is told of each candidate: the number of its block, the strip that it lies in, and its middle.
/// Blocks run side by side, and those of one block come in order.
using CandidateTaker = std::function<void(Index block, const Strip& strip, double seconds)>;

/// Goes through a recording by blocks, so that the memory does not depend on its length.
class Scan {
public:
    Scan(const Soundscape& sound, const Lens& lens, SampleRange samples);

    Index blockCount() const { return m_samples.chunkCount(m_blockSamples); }
    /// Runs on all threads. Throws Cancelled.
    void run(const Sieve& sieve, const CandidateTaker& take, const Progress& progress = {}) const;

private:
    const Soundscape& m_sound;
    Lens m_lens;
    SampleRange m_samples;
    double m_marginSeconds;
    Index m_blockSamples;
};

} // namespace stemma::calls
