#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// Several sounds of one shape that are made on demand, so that none has to fit in memory.
struct Tracks {
    int count = 0;
    int rateHz = 0;
    int channels = 0;
    SampleRange range;
    /// One block per track. Safe to call from several threads.
    std::function<std::vector<AudioBlock>(SampleRange)> render;

    /// Renders on all threads, and hands each track's blocks to `take` in order. Calls for
    /// different tracks may run at once.
    void stream(const std::function<void(int track, const AudioBlock&)>& take,
                const Progress& progress) const;

    /// Errors about the results will name `madeFrom`.
    std::vector<RecordingPtr> record(const Progress& progress,
                                     const std::filesystem::path& madeFrom = {}) const;
};

} // namespace stemma
