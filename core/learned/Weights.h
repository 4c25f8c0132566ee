#pragma once

#include "core/learned/Network.h"

// The networks in resources/model, which are built into the program. See docs/model.md.
namespace stemma::weights {

/// From a pair's direct cues, the chance that it shares a source.
const Network& direct();
/// The same from its direct cues and its context cues.
const Network& context();
/// From a row of count cues, the chance of a further source.
const Network& count();
/// From the cues of a claim, the share of the sound that is the group's.
const Network& mask();
/// From a component's member cues, the chance that it is a saved sound's, if that is there.
const Network& member();
/// From a row of presence cues, the chance that it is there.
const Network& presence();

} // namespace stemma::weights
