#include "core/methods/layers/LayeredFit.h"

#include "core/dsp/Products.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/features/Outlines.h"
#include "core/methods/layers/SceneLayers.h"

#include <cmath>

namespace stemma {
namespace {

/// How many components each layer gets. They are dealt out one for each fit at a time.
std::array<int, kindCount> countsFor(const Matrix& levels, const ComponentSettings& settings)
{
    // Only other sounds have to be told from each other, most of the time.
    constexpr std::array needs{0.5, 0.7, 1.5};
    const int each = std::clamp(settings.count / kindCount, 1, settings.fits());
    // The fewer components there are, the more a layer must hold to get one.
    const double leastShare = 0.12 * each / settings.count;
    std::array<double, kindCount> claims{};
    for (int kind = 0; kind < kindCount; ++kind) {
        // By energy, so that a brief sound in a long recording counts.
        claims[kind] = needs[kind] * std::sqrt(dot(levels.row(kind), levels.row(kind)) + 1e-30);
    }
    const double least = leastShare * std::ranges::max(claims);
    std::array<int, kindCount> counts{};
    const auto priority = [&](int kind) {
        return std::pair(counts[kind] == 0 && claims[kind] > least,
                         claims[kind] / (2 * counts[kind] + each));
    };
    for (int left = settings.count; left > 0;) {
        const int dealt = left == settings.count ? each + left % each : each;
        counts[std::ranges::max({0, 1, 2}, {}, priority)] += dealt;
        left -= dealt;
    }
    return counts;
}

/// For each component, the mean of the drawn cells' fingerprints and then of their shares, by how
/// much of each cell is its own.
Matrix meansOverCells(const Fit& fit, FrameRange frames, const Survey& survey, int kind)
{
    const Components& components = fit.components;
    const FrameGrid& grid = fit.grid;
    const CellGrid cells(grid.rateHz());
    std::vector<double> edges;
    for (Index band = 0; band <= CellGrid::bands; ++band) {
        const Index bin = band < CellGrid::bands ? CellGrid::binsOf(band).begin : 1024;
        edges.push_back(std::clamp(
            (static_cast<double>(bin) - 0.5) * grid.fftSize() / cells.windowSamples + 0.5, 0.0,
            static_cast<double>(grid.bins())));
    }
    const Matrix spectra = transposed(rebinned(components.spectra(), edges));
    // The last row sums the weights.
    Matrix sums(fingerprintSize + kindCount + 1, components.count());
    Matrix claims(survey.cells.columns(), components.count());
    Matrix values(sums.rows(), claims.rows(), 1);
    for (const Index step : survey.stepsIn(frames).indices()) {
        const auto activations =
            components.activations().row(survey.frameOfStep[step] - frames.begin);
        for (Index drawn = 0; drawn < claims.rows(); ++drawn) {
            const Survey::Cell& cell = survey.cells(step * kindCount + kind, drawn);
            const float scale = 1 / (dot(activations, spectra.row(cell.band)) + 1e-30F);
            std::ranges::transform(activations, spectra.row(cell.band), claims.row(drawn).begin(),
                                   [&, weight = survey.cellWeights(step, kind)](float a, float b) {
                                       const float share = std::max(a * b * scale, 1e-6F);
                                       return weight * share * share;
                                   });
            for (Index row = 0; const std::int8_t value : cell.fingerprint) {
                values(row++, drawn) = static_cast<float>(value) / Survey::unit;
            }
            for (Index row = fingerprintSize; const float share : sharesOf(cell.shares)) {
                values(row++, drawn) = share;
            }
        }
        addProduct(sums.cells(), values, claims);
    }
    Matrix means = transposed(sums);
    for (Index component = 0; component < means.rows(); ++component) {
        const float weight = means.row(component).back() + 1e-30F;
        std::ranges::for_each(means.row(component), [=](float& sum) { sum /= weight; });
    }
    return means.columnsIn({0, fingerprintSize + kindCount});
}

/// What lies above the network's bands is wholly in its layer. Other sounds there have a vague
/// fingerprint, in place of one from the cells that they hardly touch.
Matrix withUltrasound(Matrix means, const Fit& fit, Kind layer)
{
    const auto heard = std::min<Index>(std::llround(CellGrid::topHz / fit.grid.binWidthHz()) + 1,
                                       fit.components.bins());
    for (Index component = 0; component < means.rows(); ++component) {
        const auto spectrum = fit.components.spectra().row(component);
        const float above =
            dot(spectrum.subspan(heard), spectrum.subspan(heard)) / dot(spectrum, spectrum);
        std::vector<float> unheard(std::from_range, means.row(component).first(fingerprintSize));
        if (layer == Kind::Sound) {
            std::ranges::fill(unheard, 0.8F / std::sqrt(float{fingerprintSize}));
        }
        unheard.resize(means.columns());
        unheard[fingerprintSize + std::to_underlying(layer)] = 1;
        std::ranges::transform(
            means.row(component), unheard, means.row(component).begin(),
            [=](float one, float other) { return std::lerp(one, other, above); });
    }
    return means;
}

ComponentSettings settingsOfScene(ComponentSettings settings, const Recording& recording,
                                  std::span<const FrameRange> scenes, Index scene)
{
    // Averaging several fits pays where sounds crowd, and takes most of a long recording's time.
    constexpr double clipSeconds = 12;
    // The frames in which a layer is loud are enough to learn its bases from.
    constexpr Index framesToLearnFrom = 600;
    const double hopSeconds = settings.grid(recording.rateHz()).hopSeconds();
    if (static_cast<double>(scenes[scene].size()) * hopSeconds > clipSeconds) {
        const Index sharing = std::min<Index>(std::ssize(scenes), settings.fits());
        settings.count = static_cast<int>(Range{0, settings.count}.chunkCount(sharing));
    }
    settings.leastCellsToLearnFrom =
        std::min(settings.leastCellsToLearnFrom,
                 framesToLearnFrom * layoutToFit(recording, settings).columns());
    return settings;
}

} // namespace

LayeredFit fitInLayers(const RecordingPtr& recording, const ComponentSettings& settings,
                       const Survey& survey, std::span<const FrameRange> scenes, Index scene,
                       const Progress& progress)
{
    const FrameRange frames = scenes[scene];
    const ComponentSettings ofScene = settingsOfScene(settings, *recording, scenes, scene);
    const SceneLayers parts(*recording, ofScene, survey, frames, progress.part(0, 0.1));
    const std::array counts = countsFor(parts.levels(), ofScene);

    Factors factors{Matrix(frames.size(), 0), Matrix()};
    std::vector<float> balances;
    std::vector<Kind> layers;
    Matrix means;
    double meanMagnitude = 0;
    double divergence = 0;
    double seconds = 0;
    for (int kind = 0; kind < kindCount; ++kind) {
        if (counts[kind] == 0) {
            continue;
        }
        ComponentSettings own = ofScene;
        own.count = counts[kind];
        own.countPerFit = std::max(own.count / ofScene.fits(), 1);
        const double done = static_cast<double>(layers.size()) / ofScene.count;
        const auto [fit, mean] =
            decomposePart(recording, own, parts.part(kind),
                          progress.part(0.1, 1).part(done, done + 1.0 * own.count / ofScene.count));
        factors = {sideBySide({factors.activations, scaled(fit.components.activations(), mean)}),
                   stacked(factors.bases, fit.components.spectra())};
        balances.append_range(fit.components.balances());
        layers.insert(layers.end(), own.count, static_cast<Kind>(kind));
        means = stacked(
            means, withUltrasound(meansOverCells(fit, frames, survey, kind), fit, layers.back()));
        meanMagnitude += mean;
        divergence += mean * fit.divergence;
        seconds += fit.nmfSeconds;
    }

    Components components(std::move(factors), std::move(balances));
    Signatures signatures{Matrix(components.count(), kindCount),
                          means.columnsIn({0, fingerprintSize}),
                          means.columnsIn({fingerprintSize, means.columns()}),
                          prominencesOf(withoutSilence(components))};
    for (Index component = 0; const Kind layer : layers) {
        signatures.layers(component++, std::to_underlying(layer)) = 1;
    }
    return {{frames, std::move(components), std::move(layers)},
            std::move(signatures),
            meanMagnitude,
            divergence,
            seconds};
}

} // namespace stemma
