#include "core/methods/features/Features.h"

#include "core/dsp/Rows.h"
#include "core/methods/features/Periodicity.h"

#include <array>
#include <cmath>

namespace stemma {
namespace {

// Lengths in this file are in steps of Outlines::stepSeconds.
constexpr int rhythmSteps = 128;
// Edges among the bins of a modulation spectrum, near 0, 0.7, 1.5, 3, 6, 12 and 22 Hz.
constexpr std::array modulationEdges{0.0, 4.0, 9.0, 17.0, 34.0, 69.0, 129.0};

} // namespace

Features temporalFeatures(const Outlines& outlines)
{
    const Matrix& envelopes = outlines.envelopes;
    const Matrix levels = withUnitPeak(envelopes);
    const Matrix roots = squareRoots(levels);
    const Matrix logs = logarithms(levels, 0.01F);
    const Matrix onsets = excess(roots, delayed(roots, 1));
    const Matrix offsets = excess(delayed(roots, 1), roots);
    const Matrix flutter = difference(roots, smoothed(roots, 2));
    const Matrix shares = columnShares(envelopes, outlines.weights);

    const Matrix syllables = withUnitPeak(coarsened(smoothed(levels, 1), 2));
    const Matrix syllableRoots = withZeroMean(squareRoots(syllables));
    const Matrix phrases = withUnitPeak(coarsened(smoothed(syllables, 3), 3));
    const Matrix attacks = smoothed(onsets, 1);

    const Matrix modulation = powerSpectra(withZeroMean(roots), rhythmSteps);
    const Matrix periods = autocorrelations(modulation, rhythmSteps / 2);
    const Matrix onsetModulation = powerSpectra(withZeroMean(onsets), rhythmSteps);
    const Matrix modulationRoots = squareRoots(modulation);

    Features features;
    features.likenesses = {
        cosines(levels),
        cosines(roots),
        correlations(levels),
        correlations(logs),
        correlations(onsets),
        correlations(offsets),
        cosines(flutter),
        correlations(shares),
        correlations(attacks),
        cosines(syllables),
        cosines(syllableRoots),
        correlations(logarithms(syllables, 0.01F)),
        cosines(difference(syllableRoots, smoothed(syllableRoots, 4))),
        cosines(phrases),
        correlations(squareRoots(phrases)),
        correlations(logarithms(phrases, 0.02F)),
        correlations(periods),
        cosines(modulationRoots),
        cosines(difference(modulationRoots, smoothed(modulationRoots, 8))),
        correlations(squareRoots(onsetModulation)),
    };
    features.relations = {
        cosines(delayed(syllableRoots, 1), syllableRoots),
        cosines(delayed(syllableRoots, 4), syllableRoots),
        // One note takes over from another, or a glide passes from one component to the next.
        cosines(withZeroMean(smoothed(offsets, 1)), withZeroMean(attacks)),
        dotProducts(withUnitSum(combined(syllables, syllables, std::multiplies())),
                    squareRoots(syllables)),
    };
    const Matrix rootSums = rowSums(roots);
    const auto perRoot = [&](const Matrix& rows) {
        return combined(rowSums(rows), rootSums, [](float a, float b) { return a / (b + 1e-9F); });
    };
    const auto squared = [](const Matrix& rows) { return combined(rows, rows, std::multiplies()); };
    features.traits = {
        logFill(levels),
        logFill(syllables),
        logFill(phrases),
        logFill(onsets),
        logFill(modulation),
        logFill(onsetModulation),
        logarithms(quantiles(syllables, std::array{0.1, 0.5, 0.8}), 0.003F),
        perRoot(onsets),
        perRoot(excess(roots, smoothed(roots, 2))),
        // A struck sound rises faster than it falls.
        difference(logarithms(rowSums(squared(onsets)), 1e-3F),
                   logarithms(rowSums(squared(offsets)), 1e-3F)),
        rowSums(combined(envelopes, shares, std::multiplies())),
        rowMeans(mapped(periods, [](float value) { return std::abs(value); })),
        logarithms(rebinned(modulation, modulationEdges), 0.002F),
    };
    return features;
}

} // namespace stemma
