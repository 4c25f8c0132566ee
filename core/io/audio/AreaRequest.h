#pragma once

#include "core/io/audio/Area.h"

namespace stemma {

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
