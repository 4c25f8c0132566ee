#pragma once

#include "core/methods/learned/Network.h"

// The networks in resources/model, which are built into the program. See docs/model.md.
namespace stemma::weights {

/// From a pair's direct features, the chance that it shares a source.
const Network& direct();
/// The same from its direct features and its context features.
const Network& context();
/// From a row of count features, the chance of a further source.
const Network& count();
/// From the features of a claim, the share of the sound that is the group's.
const Network& mask();
/// From a component's member features, the chance that it is a saved sound's, if that is there.
const Network& member();
/// From a row of presence features, the chance that it is there.
const Network& presence();
/// From a candidate's pitch features, the chance that some source has that pitch.
const Network& pitch();
/// From harmonic features, the share of a point that is a pitch track's.
const Network& harmonic();
/// From the features of two pitch tracks, the chance that they share a source.
const Network& track();
/// From a link's features, the chance that its ends share a source.
const Network& link();
/// From the votes on a point, the share of it that is its first cluster's.
const Network& share();
/// The weights of the features in the graph of points, as FeatureScales lists them.
std::span<const float> scales();

} // namespace stemma::weights
