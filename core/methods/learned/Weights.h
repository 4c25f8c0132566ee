#pragma once

#include "core/methods/learned/Network.h"

#include <map>
#include <stdexcept>
#include <string>

namespace stemma {

/// The ids of some sets of weights, by their names.
using WeightIds = std::map<std::string, std::string>;

/// The message names weights that this build does not have.
class UnknownWeights : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace stemma

// The networks in resources/model, which are built into the program. See docs/model.md.
namespace stemma::weights {

/// Those that only analyses use, so that the newest weights always serve.
enum class Job {
    Direct,   ///< From a pair's direct features, the chance that it shares a source.
    Context,  ///< The same from its direct features and its context.
    Count,    ///< From a row of count features, the chance of a further source.
    Pitch,    ///< The chance that some source has a candidate's pitch.
    Harmonic, ///< The share of a point that is a pitch track's.
    Track,    ///< The chance that two pitch tracks share a source.
    Link,     ///< The chance that a link's ends share a source.
    Share,    ///< From the votes on a point, the share of it that is its first cluster's.
    // The first three again, for components with Signatures.
    LayersDirect,
    LayersContext,
    LayersCount,
    LayersSalience, ///< The share of its source's energy that such a component holds.
    LayersLink,     ///< The chance that two of them, from different scenes, share a source.
    // pointing::Judges says what these answer.
    PointingBox,
    PointingMember,
    PointingMask,
    PointingSuspect,
    PointingIntruder,
    CallsLikeness, ///< From a calls::Likeness, the chance that the two are of one kind.
    CallsVerdict   ///< The same from a calls::Testimony.
};
const Network& of(Job job);
/// The weights of the features in the graph of points, as FeatureScales lists them.
std::span<const float> scales();

/// The newest file of that name, as it is.
std::string_view bytesOf(std::string_view name);
/// Of the newest weights of that name: the first eight digits of their file's SHA-256.
std::string idOf(std::string_view name);
/// The newest or retired ones, for a network that a project's sound depends on. Throws
/// UnknownWeights.
Network withId(std::string_view name, std::string_view id);

} // namespace stemma::weights
