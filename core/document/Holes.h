#pragma once

#include "core/document/Remix.h"
#include "core/dsp/RoomTone.h"

#include <deque>
#include <mutex>

namespace stemma {

/// Where repairs have taken sound out of a mix, the background under that sound has gone with it.
/// This fills them with the room tone that the mix has around each.
class Holes {
public:
    /// Keeps a reference to the document. The mix gives the sound around a hole.
    Holes(const Document& document, const Gains& gains, std::function<AudioBlock(SampleRange)> mix);

    /// Safe to call from any thread.
    void fill(AudioBlock& block, SampleRange range) const;

private:
    struct Cut {
        const Step* step;
        float depth; ///< The share of the power that its source's gain leaves out.
    };
    struct Hole {
        SampleRange samples;
        mutable std::once_flag isMeasured{};
        mutable std::optional<RoomTone> tone{};
    };

    RoomTone toneAround(SampleRange samples) const;
    bool depthAt(Index frame, Index channel, std::span<float> gains) const;

    const Recording& m_recording;
    FrameGrid m_grid;
    std::function<AudioBlock(SampleRange)> m_mix;
    std::vector<Cut> m_cuts;
    std::deque<Hole> m_holes; ///< In order, and apart.
};

} // namespace stemma
