#pragma once

#include "core/io/audio/Recording.h"

namespace stemma {

/// A part of a recording: a time range, a frequency band and some of its channels.
struct Area {
    SampleRange samples;
    double lowHz = 0;
    double highHz = 0;
    std::vector<int> channels; ///< Ascending, from 0.

    static Area wholeOf(const Recording& recording);

    /// What lies inside the recording. Throws SettingsError if that is nothing.
    Area within(const Recording& recording) const;
    bool overlaps(const Area& other) const;
    /// What both hold. They have to overlap.
    Area intersection(const Area& other) const;
    bool holds(const Area& other) const;
    bool hasFullBand(int rateHz) const { return lowHz <= 0 && highHz >= rateHz / 2.0; }

    bool operator==(const Area&) const = default;
};

/// Boxes that make up a lasso or a stroke. They have the same channels.
using Shape = std::vector<Area>;

/// The least area that holds a shape, which is not empty.
Area hullOf(std::span<const Area> shape);

/// An area in the user's terms, for any recording. What is not given is the recording's own limit.
struct AreaRequest {
    std::optional<double> startSeconds;
    std::optional<double> endSeconds;
    std::optional<double> lowHz;
    std::optional<double> highHz;
    std::vector<int> channels; ///< From 1.

    /// Throws SettingsError if it holds nothing of the recording.
    Area of(const Recording& recording) const;
};

} // namespace stemma
