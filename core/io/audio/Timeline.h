#pragma once

#include "core/io/audio/Placement.h"

#include <deque>
#include <optional>
#include <span>
#include <string>

namespace stemma {

/// Lays the decoded blocks of one track where their timestamps say, with silence in the gaps.
/// Timestamps jitter, drift and lie, so only a step that the following blocks keep up moves any
/// sound. All positions and lengths are in samples per channel.
class Timeline {
public:
    struct Rules {
        int rateHz = 1;
        int channels = 1;
        /// Whether timestamp 0 is sample 0. Otherwise the first block is.
        bool startsAtZero = false;
        /// Sound that overlaps is left out only to keep up with a picture.
        bool hasPicture = false;
        /// How much sound may be left out before sample 0.
        Index longestEarlyStart = 0;
        /// The unit that the timestamps were rounded to.
        Index tick = 0;
        /// A smaller step is no gap, unless it follows damage.
        double leastStepSeconds = 0.005;
    };

    struct Block {
        std::vector<float> interleaved;
        std::optional<Index> timestamp;
        bool followsDamage = false;
        /// How long a gap before it the rest of the file bears out.
        Index vouchedGap = 0;
    };

    explicit Timeline(const Rules& rules) : m_rules(rules) {}

    void add(Block block);
    /// Leaves out a codec's padding from the last blocks that were added.
    void trimEnd(Index samples);
    /// Places the blocks that wait for those after them.
    void flush();
    /// Adds silence until this much is ready, in a track that the others have left behind.
    void padTo(Index samples);

    Index ready() const { return m_length - m_taken; }
    /// Those that are ready and take memory, which silence does not.
    Index held() const { return m_held; }
    /// Writes the next samples, which are ready, into a silent buffer of `stride` channels.
    void take(Index samples, std::span<float> interleaved, int stride);

    Index length() const { return m_length; }
    const Placement& placement() const { return m_placement; }
    /// The silence that was put in for gaps and damage. A late start is neither.
    Index gapSamples() const { return m_gaps; }
    /// About sound that was left out, or that may be out of place.
    std::vector<std::string> warnings() const;

private:
    struct Waiting {
        Block block;
        Index decoded = 0;
        /// Its timestamp less `decoded`. It stays level while no sound is missing.
        std::optional<Index> lateness;
    };

    struct Placed {
        std::vector<float> interleaved;
        Index start = 0;
    };

    Index samplesOf(double seconds) const;
    double secondsOf(Index samples) const;
    Index lengthOf(const std::vector<float>& interleaved) const;

    void placeFirstWaiting();
    void follow(const Waiting& first);
    /// The step that all waiting blocks keep up, with the sign of the first one's; or else 0.
    Index leastStep(Index first) const;
    Index tolerance(const Block& block) const;
    Index measuredStep(Index least) const;
    void takeStep(Index step, const Block& block);

    Rules m_rules;
    std::deque<Waiting> m_waiting;
    std::deque<Placed> m_placed;
    Placement m_placement;
    Index m_decoded = 0;
    Index m_length = 0;
    Index m_taken = 0;
    Index m_held = 0;

    bool m_started = false;
    /// The lateness of a block that follows on with no gap.
    Index m_level = 0;
    double m_jitter = 0;
    Index m_lastBlockLength = 0;
    Index m_toLeaveOut = 0;

    Index m_gaps = 0;
    Index m_unvouchedSilence = 0;
    Index m_leftOut = 0;
    Index m_drift = 0;
    Index m_ignoredJump = 0;
};

} // namespace stemma
