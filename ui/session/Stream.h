#pragma once

#include "ui/session/Focus.h"

#include <mutex>

namespace stemma {

/// The sound being played, as stereo blocks at the recording's rate. The GUI thread sets the cue,
/// and the playback thread takes blocks. Every change, of the mix, the position or from playing to
/// silence, is a crossfade over one block, so none clicks.
class Stream {
public:
    struct Cue {
        /// Null for silence, which keeps the position.
        std::shared_ptr<const HeardMix> heardMix;
        SampleRange range;
        bool loop = false;
        /// Each seek has a new number.
        int seek = 0;
        Index seekSample = 0;
    };

    struct Block {
        AudioBlock samples;
        Index position = 0; ///< Where the next block starts.
        int seek = 0;       ///< The last that took effect.
        bool sounding = false;
    };

    void setCue(const Cue& cue);
    /// Whether the cue asks for sound.
    bool isCued();
    /// At most `count` samples: a block stops at the end of the range.
    Block next(Index count);

private:
    struct Voice {
        std::shared_ptr<const HeardMix> heardMix;
        Index position = 0;
        std::shared_ptr<const Tracks> sound{}; ///< That of the mix.

        AudioBlock render(Index count) const;
        bool operator==(const Voice&) const = default;
    };

    std::mutex m_mutex;
    Cue m_cue;
    std::shared_ptr<const Tracks> m_sound;
    Voice m_voice;
    int m_seek = 0;
};

} // namespace stemma
