#include "core/methods/features/Features.h"

#include "core/dsp/MelScale.h"
#include "core/dsp/Rows.h"
#include "core/methods/features/Periodicity.h"

#include <array>
#include <cmath>

namespace stemma {
namespace {

template <typename HzOfEdge>
Matrix inBands(const Matrix& spectra, int bands, HzOfEdge hzOfEdge)
{
    std::vector<double> edges(bands + 1);
    for (int edge = 0; edge <= bands; ++edge) {
        edges[edge] = Outlines::cellAt(hzOfEdge(edge));
    }
    return rebinned(spectra, edges);
}

/// The last band takes all that is above 16 kHz.
Matrix inMelBands(const Matrix& spectra, int bands)
{
    return inBands(spectra, bands, [bands](int edge) {
        return edge == bands ? Outlines::topHz : hzFromMel(melFromHz(16'000) * edge / (bands - 1));
    });
}

/// The even cells of spectra whose frequencies are multiplied by a ratio.
Matrix pitchedBy(const Matrix& spectra, double ratio)
{
    return inBands(spectra, Outlines::evenCells,
                   [ratio](int edge) { return edge * Outlines::cellHz / ratio; });
}

} // namespace

Features spectralFeatures(const Outlines& outlines)
{
    const Matrix& spectra = outlines.spectra;
    const Matrix roots = squareRoots(spectra);
    const Matrix logs = logarithms(withUnitPeak(spectra), 0.003F);
    const Matrix fineStructure = difference(logs, smoothed(logs, 6));
    const Matrix partials = excess(spectra, smoothed(spectra, 6));
    const Matrix partialRoots = excess(roots, smoothed(roots, 6));
    const Matrix ripple = difference(roots, smoothed(roots, 12));
    const Matrix evenPartials = pitchedBy(partialRoots, 1);
    // Evenly spaced partials give a peak here, wherever they start.
    const Matrix spacingPower = powerSpectra(ripple, Outlines::cells);
    const Matrix spacings = autocorrelations(spacingPower, 128);

    const Matrix mel = inMelBands(spectra, 48);
    const Matrix melLogs = logarithms(withUnitPeak(mel), 0.01F);
    const Matrix coarse = coarsened(mel, 6);
    const Matrix semitones =
        inBands(spectra, 108, [](int edge) { return 40 * std::exp2(edge / 12.0); });
    const Matrix shares = columnShares(spectra, outlines.weights);

    Features features;
    features.likenesses = {
        cosines(spectra),
        cosines(roots),
        correlations(logs),
        cosines(fineStructure),
        cosines(partials),
        cosines(ripple),
        cosines(smoothed(partials, 3)),
        correlations(shares),
        correlations(squareRoots(spacingPower)),
        correlations(spacings),
        cosines(mel),
        cosines(squareRoots(mel)),
        correlations(melLogs),
        cosines(difference(melLogs, smoothed(melLogs, 4))),
        cosines(squareRoots(coarse)),
        cosines(squareRoots(powerSpectra(withZeroMean(squareRoots(semitones)), 108))),
    };
    features.relations = {
        cosines(withZeroMean(pitchedBy(partialRoots, 2)), withZeroMean(evenPartials)),
        cosines(withZeroMean(pitchedBy(partialRoots, 1.5)), withZeroMean(evenPartials)),
        dotProducts(spectra, withUnitPeak(roots)),
    };
    features.traits = {
        massQuantiles(semitones, std::array{0.5, 0.1, 0.9}),
        logFill(spectra),
        logFill(mel),
        logFill(semitones),
        rowSums(partials),
        rowSums(excess(spectra, smoothed(spectra, 1))),
        rowSums(excess(spectra, smoothed(spectra, 24))),
        rowSums(combined(spectra, shares, std::multiplies())),
        rowMeans(mapped(fineStructure, [](float value) { return std::abs(value); })),
        rowMeans(mapped(spacings, [](float value) { return std::abs(value); })),
        logFill(spacingPower),
        squareRoots(coarsened(spacingPower, Outlines::cells / 4 + 1)),
        logarithms(coarse, 0.003F),
    };
    return features;
}

} // namespace stemma
