// The steps of core that fitting needs, for bridge.py. Each takes and returns tables of floats.

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/layers/LayerMasks.h"
#include "core/methods/layers/LayerNetwork.h"
#include "core/methods/layers/LayeredFit.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/MaskFeatures.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/nmf/Fitting.h"
#include "core/refine/sounds/JointAnalysis.h"
#include "core/refine/sounds/Learning.h"
#include "core/refine/sounds/Likeness.h"
#include "resources/model/Steps.h"

#include <cstdio>

namespace stemma {
namespace {

/// Takes a recording and each component's group. Returns each group's stem.
Tables renderGroups(const Tables& inputs)
{
    const std::vector<int> groups(inputs[2].cells().begin(), inputs[2].cells().end());
    const int count = std::ranges::max(groups) + 1;
    const Mix mix{groups, identity(count)};
    const RecordingPtr recording = recordingFrom(inputs);
    return analyse(recording, {})->decomposition->render(*recording, {0, recording->length()}, mix);
}

Tables tablesOf(const Fit& fit, const Signatures& signatures)
{
    const auto number = [](int value) { return Matrix(1, 1, static_cast<float>(value)); };
    Matrix layers(1, std::ssize(signatures.layers));
    std::ranges::transform(signatures.layers, layers.cells().begin(), std::to_underlying<Kind>);
    return {fit.components.activations(),
            fit.components.spectra(),
            rowOf(fit.components.balances()),
            number(fit.grid.rateHz()),
            number(fit.grid.windowSamples()),
            number(fit.grid.hopSamples()),
            layers,
            signatures.fingerprints,
            signatures.shares};
}

/// Takes a recording. Returns the tables of a Case.
Tables decomposeSamples(const Tables& inputs)
{
    return tablesOf(decompose(recordingFrom(inputs), {}), {});
}

/// The same in layers, and then each frame's share codes.
Tables decomposeLayers(const Tables& inputs)
{
    const auto [fit, shares, signatures] = fitInLayers(recordingFrom(inputs), {});
    Tables tables = tablesOf(fit, signatures);
    std::ranges::copy(shares.cells(),
                      tables.emplace_back(shares.rows(), shares.columns()).cells().begin());
    return tables;
}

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

/// Takes pairs as rows of two, and perhaps the direct network.
Tables featuresOfPairs(const Tables& inputs)
{
    const Case given(inputs);
    std::vector<ComponentPair> pairs;
    for (Index row = 0; row < given.rest[0].rows(); ++row) {
        pairs.push_back(
            {static_cast<int>(given.rest[0](row, 0)), static_cast<int>(given.rest[0](row, 1))});
    }
    return {given.features(given.rest.subspan(1)).ofPairs(pairs)};
}

/// Takes the direct network, and perhaps the context network.
Tables affinities(const Tables& inputs)
{
    const Case given(inputs);
    return {affinitiesFrom(given.features(given.rest.first(given.rest.size() - 1)),
                           Network(given.rest.back().cells()))};
}

/// Takes affinities and a count. Returns the count features, and each component's group at that
/// count.
Tables readTree(const Tables& inputs)
{
    const Case given(inputs);
    const std::vector<double> weights =
        linkageWeightsOf(given.components, given.grid, given.signatures, given.rest[0]);
    const Tree tree = agglomerate(distancesFrom(given.rest[0]), weights, Linkage::WeightedWard);
    const Cut cut = tree.cutInto(static_cast<int>(given.rest[1](0, 0)));
    Matrix groups(1, tree.leafCount());
    for (std::size_t group = 0; group < cut.size(); ++group) {
        for (const NodeId leaf : tree.leaves(cut[group])) {
            groups(0, leaf) = static_cast<float>(group);
        }
    }
    return {countFeatures(given.rest[0], weights, traitsOf(given.components, given.signatures)),
            groups};
}

/// Takes groups, frames and, with layers, those frames' share codes. Returns for each frame its
/// claims, as rows of group, first bin and end bin, and their features.
Tables featuresOfMasks(const Tables& inputs)
{
    const Case given(inputs);
    const std::vector<int> groups(given.rest[0].cells().begin(), given.rest[0].cells().end());
    const MaskFeatures maskFeatures(given.components, given.grid);
    const LayerMasks layerMasks(given.components, given.grid, given.signatures.layers,
                                usualMaskExponent);
    const Index count = std::ranges::max(groups) + 1;
    Tables results;
    for (Index number = 0; number < given.rest[1].columns(); ++number) {
        const auto frame = static_cast<Index>(given.rest[1](0, number));
        std::vector<Matrix> known;
        if (!given.signatures.layers.empty()) {
            const std::vector<ShareCode> codes(std::from_range, given.rest[2].row(number));
            known = layerMasks.at(frame, codes, groups, count);
        }
        FrameFeatures found = maskFeatures.at(frame, groups, count, known);
        Matrix& claims = results.emplace_back(std::ssize(found.claims), 3);
        for (Index row = 0; row < claims.rows(); ++row) {
            const Range bins = maskFeatures.bands().binsOf(found.claims[row].band);
            claims(row, 0) = static_cast<float>(found.claims[row].group);
            claims(row, 1) = static_cast<float>(bins.begin);
            claims(row, 2) = static_cast<float>(bins.end);
        }
        results.push_back(std::move(found.features));
    }
    return results;
}

/// Takes a recording. Returns its magnitudes relative to its peak, as frames x bands.
Tables bandMagnitudes(const Tables& inputs)
{
    const RecordingPtr recording = recordingFrom(inputs);
    const ComponentSettings settings;
    const FrameGrid grid = settings.grid(recording->rateHz());
    const FrameRange frames = grid.framesOver({0, recording->length()});
    return {magnitudeSpectrogram(*recording, grid, frames, frames.size(),
                                 {{grid.bins(), settings.bandResolution}})};
}

/// Takes a recording, and then an example of each sound. Returns the components' spectra in bands,
/// their activations and their affinities, and then each sound's spectra and activations.
Tables fitWithSounds(const Tables& inputs)
{
    std::vector<SavedSound> sounds;
    for (std::size_t place = 2; place < inputs.size(); place += 2) {
        sounds.push_back(
            learnSound("example", {{recordingFrom({inputs[place], inputs[place + 1]})}}));
    }
    const RecordingPtr recording = recordingFrom(inputs);
    const JointAnalysis joint = analyseJointly(sounds, recording, Area::wholeOf(*recording), {});
    Tables results{joint.spectra, joint.analysis->components().activations(),
                   joint.analysis->affinities};
    for (std::size_t sound = 0; sound < sounds.size(); ++sound) {
        results.push_back(joint.soundSpectra[sound]);
        results.push_back(joint.soundActivations[sound]);
    }
    return results;
}

/// Takes those, for one sound. Returns the member features or, given the member network, each
/// component's chance and the presence features.
Tables featuresOfSound(const Tables& inputs)
{
    const Likeness likeness(inputs[0], inputs[1], inputs[2], inputs[3], inputs[4]);
    if (inputs.size() == 5) {
        return {likeness.memberFeatures()};
    }
    const std::vector<float> chances =
        Network(inputs[5].cells()).chances(likeness.memberFeatures());
    return {rowOf(chances), likeness.presenceFeatures(chances)};
}

} // namespace

struct TableView {
    const float* cells;
    Index rows;
    Index columns;
};

/// Hands each result of the named step to `take`. Prints the reason and returns false on failure.
extern "C" bool stemmaStep(const char* name, const TableView* views, Index count,
                           void (*take)(const TableView*))
{
    try {
        Steps steps{{"stems", renderGroups},
                    {"decompose", decomposeSamples},
                    {"decompose in layers", decomposeLayers},
                    {"hear", hearLayers},
                    {"pair features", featuresOfPairs},
                    {"affinities", affinities},
                    {"tree", readTree},
                    {"mask features", featuresOfMasks},
                    {"magnitudes", bandMagnitudes},
                    {"joint fit", fitWithSounds},
                    {"sound features", featuresOfSound}};
        steps.merge(pointSteps());
        Tables inputs;
        for (const TableView& input : std::span(views, count)) {
            inputs.emplace_back(input.rows, input.columns);
            std::copy_n(input.cells, input.rows * input.columns, inputs.back().cells().begin());
        }
        for (const Matrix& result : steps.at(name)(inputs)) {
            const TableView output{result.cells().data(), result.rows(), result.columns()};
            take(&output);
        }
        return true;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "%s: %s\n", name, error.what()));
        return false;
    }
}

} // namespace stemma
