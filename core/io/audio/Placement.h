#pragma once

#include "core/base/Range.h"

namespace stemma {

/// Samples that follow each other both in what the codec gave and in the recording.
struct Run {
    Index decoded = 0; ///< Where it starts among all of the codec's samples, end to end.
    Index placed = 0;  ///< Where it starts in the recording.
    Index length = 0;

    bool operator==(const Run&) const = default;
};

/// Where the decoded samples of a file's main track lie in its recording. What lies between two
/// runs is silence, or was left out.
struct Placement {
    /// In order. With none, every sample is where the codec gave it.
    std::vector<Run> runs;
    /// The track's channel, where several mono tracks lie side by side.
    int firstChannel = 0;

    /// Joins the last run if it can.
    void add(Run run);

    /// Neither ever decreases. Between two runs they give the start of the later one, and beyond
    /// the first and the last they count on.
    Index placedAt(Index decoded) const;
    Index decodedAt(Index placed) const;
};

} // namespace stemma
