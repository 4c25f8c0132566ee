#pragma once

#include "core/dsp/Rows.h"
#include "core/io/audio/Recording.h"
#include "core/methods/Settings.h"
#include "core/methods/learned/Affinities.h"

#include <map>

// What the steps of this folder share.
namespace stemma {

using Tables = std::vector<Matrix>;
using Steps = std::map<std::string, Tables (*)(const Tables&)>;

/// From samples as channels x samples, and the rate.
inline RecordingPtr recordingFrom(const Tables& inputs)
{
    auto recording = std::make_shared<Recording>(static_cast<int>(inputs[1](0, 0)),
                                                 static_cast<int>(inputs[0].rows()));
    recording->append(transposed(inputs[0]).cells());
    return recording;
}

/// From rows of two.
inline std::vector<ComponentPair> pairsFrom(const Matrix& rows)
{
    std::vector<ComponentPair> pairs;
    for (Index row = 0; row < rows.rows(); ++row) {
        pairs.push_back({static_cast<int>(rows(row, 0)), static_cast<int>(rows(row, 1))});
    }
    return pairs;
}

/// A recording's components, which are the first inputs of many steps.
struct Case {
    static constexpr Index tables = 10;

    explicit Case(std::span<const Matrix> inputs)
        : components({inputs[0], inputs[1]}, {inputs[2].cells().begin(), inputs[2].cells().end()}),
          grid(static_cast<int>(inputs[3](0, 0)), static_cast<int>(inputs[4](0, 0)),
               static_cast<int>(inputs[5](0, 0))),
          signatures{inputs[6], inputs[7], inputs[8], inputs[9]}, rest(inputs.subspan(tables))
    {
    }

    /// The direct features, with their context if the direct network is given.
    Features features(std::span<const Matrix> directNetwork) const
    {
        const Outlines outlines = outlinesOf(
            signatures.empty() ? components : withoutSilence(components), grid, 0, signatures);
        Features result = directFeatures(outlines);
        for (const Matrix& parameters : directNetwork) {
            result.append(
                contextFeatures(outlines, affinitiesFrom(result, Network(parameters.cells()))));
        }
        return result;
    }

    Components components;
    FrameGrid grid;
    Signatures signatures;
    std::span<const Matrix> rest;
};

/// The tables of a Case.
Tables tablesOf(const Components& components, const FrameGrid& grid, const Signatures& signatures);

/// Those that only components in layers need.
Steps layerSteps();
/// Those of the spectral method.
Steps pointSteps();
/// Those that find a sound which is pointed at.
Steps pointingSteps();
/// Those that find calls.
Steps callSteps();

} // namespace stemma
