#pragma once

#include "core/document/Document.h"

namespace stemma {

/// A stretch in which one source sounds.
struct Event {
    SourceId source = 0;
    double startSeconds = 0;
    double endSeconds = 0;
    /// These two hold nine tenths of its energy while it is loudest.
    double lowHz = 0;
    double highHz = 0;
    /// From 0 to 1: how clearly it stands out. docs/batches.md defines it.
    double score = 0;
    /// The recording's channel in which it is loudest, from 0.
    int channel = 0;

    bool operator==(const Event&) const = default;
};

using Events = std::vector<Event>;

constexpr double defaultEventThreshold = 0.6;

/// Of every source but the rest, in order of their start. Runs on all threads. Throws Cancelled.
Events findEvents(const Document& document, const Progress& progress = {});

Events scoringAtLeast(Events events, double threshold);

} // namespace stemma
