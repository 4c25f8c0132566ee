#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"

#include <functional>

namespace stemma {

/// Sound that is read by range, as a recording is.
struct SoundReader {
    SoundReader(Index samples, std::function<AudioBlock(SampleRange)> reader)
        : length(samples), read(std::move(reader))
    {
    }
    /// Keeps a reference to it.
    SoundReader(const Recording& recording)
        : SoundReader(recording.length(), std::bind_front(&Recording::read, &recording))
    {
    }

    Index length;
    std::function<AudioBlock(SampleRange)> read;
};

/// Another range of a block that holds `held`. What it does not hold is silence.
AudioBlock cutTo(SampleRange range, const AudioBlock& block, SampleRange held);

/// Writes one frame's masks, into groups x bins. They sum to one over the groups.
using MaskMaker = std::function<void(Index frame, Matrix& masks)>;

/// Turns those into one channel's own.
using ChannelMasks = std::function<void(Index frame, Index channel, Matrix& masks)>;

/// One block per row of `gains` (outputs x groups): the sound under that mix of the masks.
/// Any split of a range gives the same samples, and an output that takes all groups equally is an
/// exact, scaled copy of the sound.
std::vector<AudioBlock> applyMasks(const SoundReader& sound, const FrameGrid& grid,
                                   SampleRange range, const Matrix& gains,
                                   const MaskMaker& makeMasks, const ChannelMasks& inChannel = {});

} // namespace stemma
