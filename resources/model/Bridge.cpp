// The steps of core that fitting needs, for bridge.py. Each takes and returns tables of floats.

#include "core/cues/Rows.h"
#include "core/learned/Affinities.h"
#include "core/learned/SourceCount.h"
#include "core/pipeline/Decomposition.h"

#include <cstdio>
#include <map>

namespace stemma {
namespace {

using Tables = std::vector<Matrix>;

Matrix rowOf(std::span<const float> values)
{
    Matrix row(1, std::ssize(values));
    std::ranges::copy(values, row.cells().begin());
    return row;
}

/// Takes samples as channels x samples, and the rate. Returns the tables of a Case.
Tables decomposeSamples(const Tables& inputs)
{
    const auto recording = std::make_shared<Recording>(static_cast<int>(inputs[1](0, 0)),
                                                       static_cast<int>(inputs[0].rows()));
    recording->append(transposed(inputs[0]).cells());
    const Decomposition decomposition = decompose(recording, {});
    const Components& components = decomposition.components;
    return {components.activations(),
            components.spectra(),
            rowOf(components.balances()),
            inputs[1],
            Matrix(1, 1, static_cast<float>(decomposition.grid.windowSamples())),
            Matrix(1, 1, static_cast<float>(decomposition.grid.hopSamples()))};
}

/// The first inputs of all other steps.
struct Case {
    static constexpr Index tables = 6;

    explicit Case(const Tables& inputs)
        : components({inputs[0], inputs[1]}, {inputs[2].cells().begin(), inputs[2].cells().end()}),
          grid(static_cast<int>(inputs[3](0, 0)), static_cast<int>(inputs[4](0, 0)),
               static_cast<int>(inputs[5](0, 0))),
          rest(std::span(inputs).subspan(tables))
    {
    }

    /// The direct cues, with their context if the direct network is given.
    Cues cues(std::span<const Matrix> directNetwork) const
    {
        const Outlines outlines = outlinesOf(components, grid);
        Cues result = directCues(outlines);
        for (const Matrix& parameters : directNetwork) {
            result.append(
                contextCues(outlines, affinitiesFrom(result, Network(parameters.cells()))));
        }
        return result;
    }

    Components components;
    FrameGrid grid;
    std::span<const Matrix> rest;
};

/// Takes pairs as rows of two, and perhaps the direct network.
Tables cuesOfPairs(const Tables& inputs)
{
    const Case given(inputs);
    std::vector<ComponentPair> pairs;
    for (Index row = 0; row < given.rest[0].rows(); ++row) {
        pairs.push_back(
            {static_cast<int>(given.rest[0](row, 0)), static_cast<int>(given.rest[0](row, 1))});
    }
    return {given.cues(given.rest.subspan(1)).ofPairs(pairs)};
}

/// Takes the direct network, and perhaps the context network.
Tables affinities(const Tables& inputs)
{
    const Case given(inputs);
    return {affinitiesFrom(given.cues(given.rest.first(given.rest.size() - 1)),
                           Network(given.rest.back().cells()))};
}

/// Takes affinities.
Tables cuesOfCount(const Tables& inputs)
{
    const Case given(inputs);
    return {countCues(given.rest[0], given.components.weights())};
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
        const std::map<std::string, Tables (*)(const Tables&)> steps{
            {"decompose", decomposeSamples},
            {"pair cues", cuesOfPairs},
            {"affinities", affinities},
            {"count cues", cuesOfCount}};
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
