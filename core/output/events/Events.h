#pragma once

#include "core/document/Document.h"

#include <cmath>

namespace stemma {

class Detector;
namespace calls {
struct Print;
}

/// A stretch in which one source sounds.
struct Event {
    SourceId source = 0;
    double startSeconds = 0;
    double endSeconds = 0;
    /// These two hold nine tenths of its energy while it is loudest.
    double lowHz = 0;
    double highHz = 0;
    /// From 0 to 1: how like a saved sound it is, or else how clearly it stands out.
    double score = 0;
    /// The recording's channel in which it is loudest, from 0.
    int channel = 0;
    /// Only if it is a find of a saved sound.
    std::shared_ptr<const calls::Print> print{};

    double middleSeconds() const { return (startSeconds + endSeconds) / 2; }
    /// In all channels. It may reach outside the recording.
    Area areaIn(const Recording& recording) const;
    bool operator==(const Event&) const = default;
};

using Events = std::vector<Event>;

constexpr double defaultEventThreshold = 0.6;

/// Tables have two decimals, and a threshold has to agree with what they show.
inline double scoreAsShown(double score)
{
    return std::round(100 * score) / 100;
}

/// Of every source but the rest, in order of their start. Runs on all threads. Throws Cancelled.
Events findEvents(const Document& document, const Progress& progress = {});

/// The finds of one sound, in order, with no source. Runs on all threads. Throws Cancelled.
Events findCalls(const Detector& detector, const Recording& recording, const Area& area,
                 const Progress& progress = {});

Events scoringAtLeast(Events events, double threshold);

} // namespace stemma
