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
/// From a candidate's pitch cues, the chance that some source has that pitch.
const Network& pitch();
/// From harmonic cues, the share of a point that is a pitch track's.
const Network& harmonic();
/// From the cues of two pitch tracks, the chance that they share a source.
const Network& track();
/// From a link's cues, the chance that its ends share a source.
const Network& link();
/// From the votes on a point, the share of it that is its first cluster's.
const Network& share();
/// The weights of the cues in the graph of points, as CueScales lists them.
std::span<const float> scales();

} // namespace stemma::weights
