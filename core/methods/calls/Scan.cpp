#include "core/methods/calls/Scan.h"

#include "core/base/Parallel.h"

#include <cmath>

namespace stemma::calls {

Scan::Scan(const Soundscape& sound, const Lens& lens, SampleRange samples)
    : m_sound(sound), m_lens(lens), m_samples(samples),
      m_marginSeconds(lens.contextSeconds() + 1.5 * lens.seconds),
      m_blockSamples(std::max<Index>(1 << 18, std::llround(16 * m_marginSeconds * sound.rateHz())))
{
}

void Scan::run(const Sieve& sieve, const CandidateTaker& take, const Progress& progress) const
{
    const auto scanBlock = [&](Index block) {
        const SampleRange samples = m_samples.chunk(block, m_blockSamples);
        const double from = static_cast<double>(samples.begin) / m_sound.rateHz();
        const double to = static_cast<double>(samples.end) / m_sound.rateHz();
        const Strip strip(m_sound, m_lens, from - m_marginSeconds, to + m_marginSeconds);
        for (const double seconds : sieve.candidatesIn(strip, from, to)) {
            take(block, strip, seconds);
        }
    };
    parallelFor(blockCount(), scanBlock, progress);
}

} // namespace stemma::calls
