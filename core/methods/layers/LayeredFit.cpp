#include "core/methods/layers/LayeredFit.h"

#include "core/dsp/Products.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/Survey.h"
#include "core/methods/nmf/Fitting.h"

#include <cmath>

namespace stemma {
namespace {

/// How many components each layer gets. They are dealt out one for each fit at a time.
std::array<int, kindCount> countsFor(const Matrix& levels, const ComponentSettings& settings)
{
    // Only other sounds have to be told from each other, most of the time.
    constexpr std::array needs{0.5, 0.7, 1.5};
    constexpr double leastShare = 0.003;
    std::array<double, kindCount> claims{};
    for (int kind = 0; kind < kindCount; ++kind) {
        // By energy, so that a brief sound in a long recording counts.
        claims[kind] = needs[kind] * std::sqrt(dot(levels.row(kind), levels.row(kind)) + 1e-30);
    }
    const double least = leastShare * std::ranges::max(claims);
    std::array<int, kindCount> counts{};
    const int each = settings.fits();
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

/// The mean of the drawn cells' fingerprints and shares, by how much of each cell is a component's.
Signatures signaturesOf(const Components& components, const FrameGrid& grid, const Survey& survey,
                        Kind layer)
{
    const CellGrid cells(grid.rateHz());
    std::vector<double> edges;
    for (Index band = 0; band <= CellGrid::bands; ++band) {
        const Index bin = band < CellGrid::bands ? CellGrid::binsOf(band).begin : 1024;
        edges.push_back(std::clamp(
            (static_cast<double>(bin) - 0.5) * grid.fftSize() / cells.windowSamples + 0.5, 0.0,
            static_cast<double>(grid.bins())));
    }
    const Matrix spectra = transposed(rebinned(components.spectra(), edges));
    const int kind = std::to_underlying(layer);
    // The last row sums the weights.
    Matrix sums(fingerprintSize + kindCount + 1, components.count());
    Matrix claims(survey.cells.columns(), components.count());
    Matrix values(sums.rows(), claims.rows(), 1);
    for (Index step = 0; step < survey.cellWeights.rows(); ++step) {
        const auto activations = components.activations().row(survey.frameOfStep[step]);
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
    return {std::vector(components.count(), layer), means.columnsIn({0, fingerprintSize}),
            means.columnsIn({fingerprintSize, fingerprintSize + kindCount})};
}

} // namespace

LayeredFit fitInLayers(const RecordingPtr& recording, const ComponentSettings& settings,
                       const Progress& progress)
{
    const FrameGrid grid = settings.grid(recording->rateHz());
    requireMemoryToFit(recording, settings);
    Survey survey(*recording, grid, progress.part(0, 0.4));
    const ShareReader reader(grid, {grid.bins(), settings.bandResolution});
    const std::array counts = countsFor(survey.levels, settings);

    Factors factors{Matrix(survey.shares.rows(), settings.count), Matrix(0, grid.bins())};
    std::vector<float> balances;
    Signatures signatures{{}, Matrix(0, fingerprintSize), Matrix(0, kindCount)};
    double divergence = 0;
    double seconds = 0;
    double meanMagnitude = 0;
    for (int kind = 0; kind < kindCount; ++kind) {
        if (counts[kind] == 0) {
            continue;
        }
        ComponentSettings own = settings;
        own.count = counts[kind];
        own.countPerFit = own.count / settings.fits();
        const PartOfSound part{
            survey.levels.row(kind), [&](Index frame) {
                return reader.read(survey.shares.row(frame)).rowsIn({kind, kind + 1});
            }};
        const double done = static_cast<double>(balances.size()) / settings.count;
        const auto [fit, mean] = decomposePart(
            recording, own, part,
            progress.part(0.4, 1).part(done, done + 1.0 * own.count / settings.count));
        for (Index frame = 0; frame < factors.activations.rows(); ++frame) {
            addScaled(factors.activations.row(frame).subspan(balances.size(), own.count),
                      fit.components.activations().row(frame), mean);
        }
        factors.bases = stacked(factors.bases, fit.components.spectra());
        balances.append_range(fit.components.balances());
        signatures.append(signaturesOf(fit.components, grid, survey, static_cast<Kind>(kind)));
        divergence += mean * fit.divergence;
        seconds += fit.nmfSeconds;
        meanMagnitude += mean;
    }
    // As in one fit of the whole, whose magnitudes are scaled to a mean of 1.
    factors.activations =
        scaled(std::move(factors.activations), static_cast<float>(1 / meanMagnitude));
    return {{recording, grid, Components(std::move(factors), std::move(balances)),
             divergence / meanMagnitude, seconds},
            std::move(survey.shares),
            std::move(signatures)};
}

} // namespace stemma
