#include "Steps.h"
#include "core/methods/calls/Extent.h"
#include "core/methods/calls/Scan.h"
#include "core/methods/calls/Scoring.h"

#include <bit>
#include <ranges>

namespace stemma {
namespace {

using calls::Print;
using PrintBytes = std::array<std::uint8_t, sizeof(Print)>;

/// Each byte is a cell, and each print a row.
Matrix tableOfPrints(const std::vector<Print>& prints)
{
    Matrix table(std::ssize(prints), sizeof(Print));
    for (const auto [row, print] : std::views::enumerate(prints)) {
        std::ranges::copy(std::bit_cast<PrintBytes>(print), table.row(row).begin());
    }
    return table;
}

std::vector<calls::Specimen> specimensIn(const Matrix& table, calls::Specimen::Role role)
{
    std::vector<calls::Specimen> specimens;
    for (Index row = 0; row < table.rows(); ++row) {
        PrintBytes bytes{};
        std::ranges::transform(table.row(row), bytes.begin(),
                               [](float byte) { return static_cast<std::uint8_t>(byte); });
        specimens.emplace_back(std::bit_cast<Print>(bytes), role);
    }
    return specimens;
}

/// From an example's samples, the rate, its box as start, end, low and high, and a recording's
/// samples: the example's print and middle, and the prints and middles of the candidates.
Tables candidatesOfCall(const Tables& inputs)
{
    const RecordingPtr source = recordingFrom(inputs);
    const RecordingPtr target = recordingFrom({inputs[3], inputs[1]});
    const auto box = inputs[2].cells();
    const calls::Extent extent = calls::drawnIn({box[0], box[1], box[2], box[3]}, {*source}, false);
    const double middle = extent.middleSeconds();
    const Print example = Print::of(calls::Strip::around({*source}, extent.lens(), middle), middle);

    const calls::Soundscape sound{*target};
    const calls::Scan scan(sound, example.lens, {0, target->length()});
    std::vector<std::vector<Print>> prints(scan.blockCount());
    std::vector<std::vector<float>> middles(scan.blockCount());
    scan.run(calls::Sieve({&example, 1}),
             [&](Index block, const calls::Strip& strip, double seconds) {
                 prints[block].push_back(Print::of(strip, seconds));
                 middles[block].push_back(static_cast<float>(seconds));
             });
    return {tableOfPrints({example}), Matrix(1, 1, static_cast<float>(middle)),
            tableOfPrints(prints | std::views::join | std::ranges::to<std::vector>()),
            rowOf(middles | std::views::join | std::ranges::to<std::vector>())};
}

/// From an example's print and those of some calls: the features of each likeness.
Tables likenessFeatures(const Tables& inputs)
{
    const calls::Specimen example = specimensIn(inputs[0], calls::Specimen::Role::Example).front();
    std::vector<float> cells;
    for (const auto& call : specimensIn(inputs[1], calls::Specimen::Role::Candidate)) {
        cells.append_range(calls::Likeness(example, call).features);
    }
    Matrix rows = rowOf(cells);
    rows.reshape(rows.columns() / inputs[1].rows());
    return {rows};
}

/// From the network of likeness, the prints of some witnesses, whether each is a counter-example,
/// and the prints of some calls: the features of each call's testimony.
Tables testimonyFeatures(const Tables& inputs)
{
    const Network network(inputs[0].cells());
    const auto witnesses = specimensIn(inputs[1], calls::Specimen::Role::Example);
    Matrix rows;
    for (const auto& call : specimensIn(inputs[3], calls::Specimen::Role::Candidate)) {
        calls::Testimony testimony;
        for (const auto& [witness, isCounter] : std::views::zip(witnesses, inputs[2].cells())) {
            const calls::Likeness likeness(witness, call);
            testimony.add(likeness, network.chances(rowOf(likeness.features)).front(),
                          isCounter > 0);
        }
        rows = stacked(rows, rowOf(testimony.features()));
    }
    return {rows};
}

} // namespace

Steps callSteps()
{
    return {{"candidates of a call", candidatesOfCall},
            {"likeness features", likenessFeatures},
            {"testimony features", testimonyFeatures}};
}

} // namespace stemma
