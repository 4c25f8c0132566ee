// The steps of core that fitting needs, for bridge.py. Each takes and returns tables of floats.

#include "core/document/Remix.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/LayerMasks.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/MaskFeatures.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/nmf/Fitting.h"
#include "core/output/scores/Ceilings.h"
#include "core/refine/Separate.h"
#include "resources/model/Steps.h"

#include <cstdio>

namespace stemma {
namespace {

/// Takes the rate, and then each true source as channels x samples. Returns the default's stems
/// when each component is given to the source that owns most of it.
Tables bestStems(const Tables& inputs)
{
    Matrix mixture(inputs[1].rows(), inputs[1].columns());
    std::vector<RecordingPtr> references;
    for (const Matrix& source : std::span(inputs).subspan(1)) {
        addScaled(mixture.cells(), source.cells(), 1);
        references.push_back(recordingFrom({source, inputs[0]}));
    }
    const Document best = bestGrouping(separate(recordingFrom({mixture, inputs[0]})), references);
    std::vector<Gains> stems;
    for (const Source& source : best.sources()) {
        stems.push_back(gainsOfOnly(best, {source.id}));
    }
    return renderSources(best, stems, {0, mixture.columns()});
}

/// Takes a recording. Returns the tables of a Case.
Tables decomposeSamples(const Tables& inputs)
{
    const Fit fit = decompose(recordingFrom(inputs), {});
    return tablesOf(fit.components, fit.grid, {});
}

/// Takes pairs as rows of two, and perhaps the direct network.
Tables featuresOfPairs(const Tables& inputs)
{
    const Case given(inputs);
    return {given.features(given.rest.subspan(1)).ofPairs(pairsFrom(given.rest[0]))};
}

/// Takes a network, and rows of its inputs.
Tables chances(const Tables& inputs)
{
    return {rowOf(Network(inputs[0].cells()).chances(inputs[1]))};
}

/// Takes the direct network, and perhaps the context network.
Tables affinities(const Tables& inputs)
{
    const Case given(inputs);
    return {affinitiesFrom(given.features(given.rest.first(given.rest.size() - 1)),
                           Network(given.rest.back().cells()))};
}

/// Takes affinities, a count and, with layers, saliences. Returns the count features, and each
/// component's group at that count.
Tables readTree(const Tables& inputs)
{
    const Case given(inputs);
    const bool isLayered = !given.signatures.empty();
    const std::vector weights = isLayered
                                    ? std::vector<double>(std::from_range, given.rest[2].cells())
                                    : saliencesOf(given.components, given.grid);
    const Tree tree = agglomerate(distancesFrom(given.rest[0]), weights, Linkage::WeightedWard);
    return {countFeatures(given.rest[0], weights, isLayered ? given.signatures.traits() : Matrix()),
            rowOf(std::vector<float>(std::from_range,
                                     tree.clusterOfLeaf(static_cast<int>(given.rest[1](0, 0)))))};
}

/// Takes groups, frames and, with layers, those frames' share codes. Returns for each frame its
/// claims, as rows of group, first bin and end bin, and their features.
Tables featuresOfMasks(const Tables& inputs)
{
    const Case given(inputs);
    const std::vector<int> groups(given.rest[0].cells().begin(), given.rest[0].cells().end());
    const MaskFeatures maskFeatures(given.components, given.grid);
    std::vector<Kind> layers;
    for (Index component = 0; component < given.signatures.layers.rows(); ++component) {
        const auto own = given.signatures.layers.row(component);
        layers.push_back(static_cast<Kind>(std::ranges::max_element(own) - own.begin()));
    }
    const LayerMasks layerMasks(given.components, given.grid, layers, usualMaskExponent);
    const Index count = std::ranges::max(groups) + 1;
    Tables results;
    for (Index number = 0; number < given.rest[1].columns(); ++number) {
        const auto frame = static_cast<Index>(given.rest[1](0, number));
        std::vector<Matrix> known;
        if (!layers.empty()) {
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

} // namespace

Tables tablesOf(const Components& components, const FrameGrid& grid, const Signatures& signatures)
{
    const auto number = [](int value) { return Matrix(1, 1, static_cast<float>(value)); };
    return {components.activations(), components.spectra(),         rowOf(components.balances()),
            number(grid.rateHz()),    number(grid.windowSamples()), number(grid.hopSamples()),
            signatures.layers,        signatures.fingerprints,      signatures.shares,
            signatures.prominences};
}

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
        Steps steps{{"best stems", bestStems},
                    {"decompose", decomposeSamples},
                    {"pair features", featuresOfPairs},
                    {"affinities", affinities},
                    {"chances", chances},
                    {"tree", readTree},
                    {"mask features", featuresOfMasks}};
        steps.merge(layerSteps());
        steps.merge(pointSteps());
        steps.merge(pointingSteps());
        steps.merge(callSteps());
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
