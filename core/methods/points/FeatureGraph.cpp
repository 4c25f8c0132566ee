#include "core/methods/points/FeatureGraph.h"

#include "core/dsp/Rows.h"

#include <cmath>

namespace stemma {
namespace {

/// Short and medium time scales.
SparseRows linksOf(const Points& points, const Evidence& evidence, const FeatureScales& scales)
{
    const std::vector<float>& weights = points.weights();
    SparseRows links;
    for (Index node = 0; node < points.count(); ++node) {
        links.startRow();
        const auto addAll = [&](const SparseRows& chances, float scale) {
            for (const auto [other, chance] : chances.row(node)) {
                if (const float strength = linkStrength(chance); strength > 0) {
                    links.add(other, scale * strength * std::min(weights[node], weights[other]));
                }
            }
        };
        addAll(evidence.continuity, scales.continuity);
        addAll(evidence.commonFate, scales.commonFate);
    }
    return links;
}

SparseRows membershipsOf(const Points& points, const Evidence& evidence, Index components,
                         float pitchOdds)
{
    SparseRows memberships;
    for (Index node = 0; node < points.count(); ++node) {
        const float pitched = std::min(evidence.voices.shares.rowSum(node), 1.0F);
        const float scale = points.weights()[node] / (pitchOdds * pitched + 1 - pitched);
        memberships.startRow();
        for (const auto [component, share] : evidence.timbre.row(node)) {
            memberships.add(component, scale * (1 - pitched) * share);
        }
        for (const auto [track, share] : evidence.voices.shares.row(node)) {
            memberships.add(components + track, scale * pitchOdds * share);
        }
    }
    return memberships;
}

/// The long time scale. A track is as akin to a component as the components that make it up are.
Matrix atomAffinities(const Timbre& timbre, const Voices& voices, const FeatureScales& scales)
{
    const Matrix ofComponents = mapped(
        timbre.affinities, [&](float chance) { return std::pow(chance, scales.timbreSharpness); });
    const Index components = ofComponents.rows();
    const Index tracks = std::ssize(voices.tracks);
    const Matrix across = tracks > 0 ? product(withUnitSum(voices.makeUp), ofComponents) : Matrix();
    Matrix all(components + tracks, components + tracks);
    for (Index high = 0; high < all.rows(); ++high) {
        for (Index low = 0; low <= high; ++low) {
            const float affinity =
                high < components ? ofComponents(high, low)
                : low < components
                    ? across(high - components, low)
                    : std::pow(voices.affinities(high - components, low - components),
                               scales.pitchSharpness);
            all(high, low) = all(low, high) = affinity + scales.floor;
        }
    }
    return all;
}

} // namespace

FeatureScales::FeatureScales(std::span<const float> values)
{
    const std::array fields{&timbreSharpness, &pitchSharpness, &pitchOdds,
                            &continuity,      &commonFate,     &floor};
    if (values.size() != fields.size()) {
        throw std::invalid_argument("the features' scales do not fit; see docs/model.md");
    }
    for (std::size_t place = 0; place < fields.size(); ++place) {
        *fields[place] = values[place];
    }
}

Graph featureGraphOf(const Points& points, const Timbre& timbre, const Evidence& evidence,
                     const FeatureScales& scales)
{
    return {linksOf(points, evidence, scales),
            membershipsOf(points, evidence, timbre.components.count(), scales.pitchOdds),
            atomAffinities(timbre, evidence.voices, scales)};
}

} // namespace stemma
