#include "core/methods/features/Features.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"

#include <array>
#include <cmath>
#include <iterator>

namespace stemma {
namespace {

/// All are zero for one channel, as they are for channels that do not differ.
Features channelCues(const Outlines& outlines)
{
    const Index count = outlines.balances.rows();
    Matrix gaps(count, count);
    for (Index a = 0; a < count; ++a) {
        for (Index b = 0; b < count; ++b) {
            gaps(a, b) = std::abs(outlines.balances(a, 0) - outlines.balances(b, 0));
        }
    }
    const Matrix meanGaps = product(gaps, columnOf(outlines.weights));
    return {{gaps, logarithms(gaps, 0.02F)}, {}, {logarithms(meanGaps, 0.02F)}};
}

} // namespace

void Features::append(Features more)
{
    std::ranges::move(more.likenesses, std::back_inserter(likenesses));
    std::ranges::move(more.relations, std::back_inserter(relations));
    std::ranges::move(more.traits, std::back_inserter(traits));
}

Matrix Features::ofPairs(std::span<const ComponentPair> pairs) const
{
    Index width = std::ssize(likenesses) + 2 * std::ssize(relations);
    for (const Matrix& trait : traits) {
        width += 2 * trait.columns();
    }
    Matrix rows(std::ssize(pairs), width);
    auto next = rows.cells().begin();
    for (auto [a, b] : pairs) {
        if (std::pair(traits[0](a, 0), a) > std::pair(traits[0](b, 0), b)) {
            std::swap(a, b);
        }
        for (const Matrix& likeness : likenesses) {
            *next++ = likeness(a, b);
        }
        for (const Matrix& relation : relations) {
            *next++ = relation(a, b);
            *next++ = relation(b, a);
        }
        for (const Matrix& trait : traits) {
            for (Index column = 0; column < trait.columns(); ++column) {
                *next++ = trait(a, column) + trait(b, column);
                *next++ = std::abs(trait(a, column) - trait(b, column));
            }
        }
    }
    return rows;
}

Features directFeatures(const Outlines& outlines)
{
    constexpr std::array kinds{spectralFeatures, temporalFeatures, channelCues, signatureFeatures};
    std::array<Features, kinds.size()> parts;
    parallelFor(kinds.size(), [&](Index kind) { parts[kind] = kinds[kind](outlines); });
    Features features;
    for (Features& part : parts) {
        features.append(std::move(part));
    }
    const auto even = 1 / static_cast<float>(outlines.weights.size());
    features.traits.push_back(logarithms(columnOf(outlines.weights), 0.1F * even));
    return features;
}

Matrix firmed(const Matrix& affinities)
{
    return mapped(affinities, [](float chance) { return std::pow(chance, 4.0F); });
}

Matrix companionsOf(const Matrix& affinities, std::span<const float> weights)
{
    return withUnitSum(withWeightedColumns(firmed(affinities), weights));
}

Features contextFeatures(const Outlines& outlines, const Matrix& affinities)
{
    const auto weighted = [&](Matrix matrix) {
        return withWeightedColumns(std::move(matrix), outlines.weights);
    };
    const Matrix firm = firmed(affinities);
    const Matrix companions = companionsOf(affinities, outlines.weights);
    const Outlines pooled = outlines.pooledBy(companions);
    Features features = directFeatures(pooled);

    const Matrix withCompanions = dotProducts(affinities, companions);
    const Matrix rootWeights = squareRoots(columnOf(outlines.weights));
    const Matrix doubts = mapped(affinities, [](float chance) { return chance * (1 - chance); });
    features.append({
        {
            affinities,
            mapped(affinities,
                   [](float chance) { return std::log((chance + 0.01F) / (1.01F - chance)); }),
            product(companions, withCompanions),
            cosines(withWeightedColumns(affinities, rootWeights.cells())),
            cosines(withWeightedColumns(firm, rootWeights.cells())),
            cosines(withWeightedColumns(mapped(affinities, [](float p) { return p - 0.5F; }),
                                        rootWeights.cells())),
        },
        {
            withCompanions,
            cosines(withZeroMean(squareRoots(outlines.envelopes)),
                    withZeroMean(squareRoots(pooled.envelopes))),
            cosines(squareRoots(outlines.spectra), squareRoots(pooled.spectra)),
        },
        {
            rowSums(weighted(affinities)),
            logarithms(rowSums(weighted(firm)), 0.01F),
            rowSums(weighted(doubts)),
            rowSums(combined(companions, affinities, std::multiplies())),
        },
    });
    return features;
}

} // namespace stemma
