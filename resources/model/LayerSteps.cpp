// The steps that fitting needs for components in layers.
#include "core/methods/layers/LayerNetwork.h"
#include "core/methods/layers/SceneLinks.h"
#include "resources/model/Steps.h"

namespace stemma {
namespace {

/// Takes a recording. Returns the network's logits and its fingerprints, with a row for each step.
Tables hearLayers(const Tables& inputs)
{
    const RecordingPtr recording = recordingFrom(inputs);
    const Index steps = CellGrid(recording->rateHz()).stepsFor(recording->length());
    Tables heard{Matrix(steps, CellGrid::bands * CellGrid::framesPerStep * kindCount),
                 Matrix(steps, CellGrid::bands * fingerprintSize)};
    hear(*recording, [&](const HeardStep& step) {
        std::ranges::copy(step.logits, heard[0].row(step.step).begin());
        std::ranges::copy(step.fingerprints, heard[1].row(step.step).begin());
    });
    return heard;
}

/// Takes a recording, and the longest that a scene may be. Returns for each scene the tables of a
/// Case, its first frame, and its frames' share codes.
Tables fitScenes(const Tables& inputs)
{
    const RecordingPtr recording = recordingFrom(inputs);
    const ComponentSettings settings;
    const FrameGrid grid = settings.grid(recording->rateHz());
    const Survey survey(*recording, grid);
    const std::vector scenes = findScenes(*recording, grid, survey.powers, inputs[2](0, 0));
    Tables tables;
    for (Index scene = 0; scene < std::ssize(scenes); ++scene) {
        const LayeredFit fit = fitInLayers(recording, settings, survey, scenes, scene);
        tables.append_range(tablesOf(fit.scene.components, grid, fit.signatures));
        tables.emplace_back(1, 1, static_cast<float>(scenes[scene].begin));
        const Table<ShareCode> codes = survey.shares.rowsIn(scenes[scene]);
        std::ranges::copy(codes.cells(),
                          tables.emplace_back(codes.rows(), codes.columns()).cells().begin());
    }
    return tables;
}

/// Takes a Case and its affinities.
Tables featuresOfSaliences(const Tables& inputs)
{
    const Case given(inputs);
    return {salienceFeatures(withoutSilence(given.components), given.grid, given.signatures,
                             given.rest[0])};
}

/// Takes a Case with its affinities and saliences, then another, and then pairs as rows of two.
Tables featuresAcrossScenes(const Tables& inputs)
{
    const auto portraitsIn = [](const Case& given) {
        return portraitsOf(given.components, given.grid, given.signatures,
                           {given.rest[0], {std::from_range, given.rest[1].cells()}});
    };
    const Case earlier(inputs);
    const Case later(earlier.rest.subspan(2));
    return {
        linkFeatures(portraitsIn(earlier), portraitsIn(later)).ofPairs(pairsFrom(inputs.back()))};
}

} // namespace

Steps layerSteps()
{
    return {{"hear", hearLayers},
            {"fit scenes", fitScenes},
            {"salience features", featuresOfSaliences},
            {"features across scenes", featuresAcrossScenes}};
}

} // namespace stemma
