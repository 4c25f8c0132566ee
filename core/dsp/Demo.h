#pragma once

#include "core/io/audio/Recording.h"

namespace stemma {

/// A synthesised scene to try Stemma on: a bird, a marimba and a shaker, all at once.
struct Demo {
    RecordingPtr mixture;
    std::vector<RecordingPtr> sounds; ///< They add up to the mixture.
};

Demo synthesiseDemo();

} // namespace stemma
