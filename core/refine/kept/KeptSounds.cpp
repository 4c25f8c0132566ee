#include "core/refine/kept/KeptSounds.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/methods/Methods.h"
#include "core/refine/kept/KeptBranches.h"

#include <cmath>
#include <set>

namespace stemma {
namespace {

/// The frames of the new analysis in which any of the sounds is heard. Every table of moments here
/// has one row for each of them.
struct Moments {
    const Analysis& analysis;
    Index offset;
    Bands bands;
    std::vector<Index> frames;

    Index count() const { return std::ssize(frames); }
};

Moments momentsOf(const Analysis& analysis, Index offset, std::span<const KeptSound> sounds)
{
    std::set<Index> frames;
    for (const KeptSound& sound : sounds) {
        for (const SampleRange stretch : sound.stretches) {
            const FrameRange over = analysis.grid().framesOver(
                stretch.shifted(-offset).intersection({0, analysis.recording().length()}));
            frames.insert_range(over.intersection({0, analysis.components().frames()}).indices());
        }
    }
    return {analysis, offset,
            Bands(analysis.grid().bins(), analysis.settings.components.bandResolution),
            std::vector(std::from_range, frames)};
}

/// The earlier analysis's frame at a moment, if the sound is heard then.
std::optional<Index> earlierFrameAt(const Moments& moments, Index moment, const KeptSound& sound)
{
    const FrameGrid& grid = moments.analysis.grid();
    const Index sample =
        moments.offset + std::llround(grid.centreSeconds(moments.frames[moment]) * grid.rateHz());
    if (!sound.soundsIn({sample - grid.hopSamples(), sample + grid.hopSamples()})) {
        return std::nullopt;
    }
    const double seconds = static_cast<double>(sample - sound.offset) / grid.rateHz();
    return std::clamp<Index>(std::llround(sound.analysis->grid().frameAt(seconds)), 0,
                             sound.analysis->components().frames() - 1);
}

/// For each row of the earlier analysis's bins, its mean in each new band. Beyond the sound's own
/// band that is zero, since the earlier analysis heard nothing there.
Matrix inNewBands(const Matrix& rows, const KeptSound& sound, const Moments& moments)
{
    const double binHz = moments.analysis.grid().binWidthHz();
    const double earlierBinHz = sound.analysis->grid().binWidthHz();
    std::vector<double> edges;
    for (int edge = 0; edge <= moments.bands.bins(); ++edge) {
        // A bin reaches half of its width to each side of its frequency.
        const double hz = std::clamp((edge - 0.5) * binHz, sound.lowHz - earlierBinHz,
                                     sound.highHz + earlierBinHz);
        edges.push_back(hz / earlierBinHz + 0.5);
    }
    Matrix means = moments.bands.sum(rebinned(rows, edges));
    for (Index row = 0; row < means.rows(); ++row) {
        for (Index band = 0; band < means.columns(); ++band) {
            const auto bins = static_cast<double>(moments.bands.binsOf(band).size());
            means(row, band) *= static_cast<float>(earlierBinHz / (bins * binHz));
        }
    }
    return means;
}

Matrix maskOf(const KeptSound& sound, const Moments& moments, const Progress& progress)
{
    std::vector<int> groups(sound.analysis->tree.leafCount());
    for (const NodeId leaf : sound.leaves) {
        groups[leaf] = 1;
    }
    Matrix mask(moments.count(), sound.analysis->grid().bins());
    const auto fill = [&](Index moment) {
        if (const auto frame = earlierFrameAt(moments, moment, sound)) {
            Matrix masks(2, mask.columns());
            sound.analysis->decomposition->masks(*frame, groups, masks);
            std::ranges::copy(masks.row(1), mask.row(moment).begin());
        }
    };
    parallelFor(moments.count(), fill, progress);
    return mapped(inNewBands(mask, sound, moments), [](float x) { return std::min(x, 1.0F); });
}

/// As factorise(), for data of any mean. The bases that it returns sum to 1.
Factors fitAtOwnScale(Matrix data, Factors start, const NmfOptions& options)
{
    const auto cells = static_cast<double>(data.cells().size());
    const double total = sumOf(data) + 1e-20;
    const auto times = [](Matrix values, double factor) {
        return mapped(std::move(values),
                      [=](float value) { return static_cast<float>(value * factor); });
    };
    const auto bands = static_cast<double>(data.columns());
    start.bases = times(withUnitSum(std::move(start.bases)), bands);
    start.activations =
        times(start.activations, cells / bands / (sumOf(start.activations) + 1e-20));
    const NmfResult result = factorise(times(std::move(data), cells / total), start, options);
    const Components normal(result.factors);
    return {times(normal.activations(), total / cells), normal.spectra()};
}

/// The part of the data that gives this mask, once shares are raised to the exponent.
Matrix partUnder(const Matrix& mask, const Matrix& data, float exponent)
{
    return combined(mask, data, [exponent](float passed, float whole) {
        const float own = std::pow(passed, 1 / exponent);
        return whole * own / (own + std::pow(1 - passed, 1 / exponent));
    });
}

Factors seedsOf(const KeptSound& sound, const Moments& moments)
{
    const Components& earlier = sound.analysis->components();
    Matrix activations(moments.count(), std::ssize(sound.seeds));
    Matrix spectra(activations.columns(), earlier.bins());
    for (Index seed = 0; seed < spectra.rows(); ++seed) {
        std::ranges::copy(earlier.spectra().row(sound.seeds[seed]), spectra.row(seed).begin());
        for (Index moment = 0; moment < moments.count(); ++moment) {
            const auto frame = earlierFrameAt(moments, moment, sound);
            activations(moment, seed) =
                frame ? earlier.activations()(*frame, sound.seeds[seed]) : 0;
        }
    }
    return {std::move(activations), inNewBands(spectra, sound, moments)};
}

/// The analysis's components, with `others` for their activations at the moments, and the sounds'.
Factors joined(const Matrix& others, std::span<const AddedSound> sounds, const Moments& moments)
{
    const Components& components = moments.analysis.components();
    Matrix spectra = components.spectra();
    Matrix overMoments = transposed(others);
    for (const AddedSound& sound : sounds) {
        spectra = stacked(spectra, moments.bands.spread(sound.factors.bases));
        overMoments = stacked(overMoments, transposed(sound.factors.activations));
    }
    const Matrix changed = transposed(overMoments);
    Matrix activations(components.frames(), spectra.rows());
    for (Index frame = 0; frame < components.frames(); ++frame) {
        std::ranges::copy(components.activations().row(frame), activations.row(frame).begin());
    }
    for (Index moment = 0; moment < moments.count(); ++moment) {
        std::ranges::copy(changed.row(moment), activations.row(moments.frames[moment]).begin());
    }
    return {std::move(activations), std::move(spectra)};
}

} // namespace

bool KeptSound::soundsIn(SampleRange samples) const
{
    const auto next = std::ranges::upper_bound(stretches, samples.begin, {}, &SampleRange::end);
    return next != stretches.end() && next->begin < samples.end;
}

int componentCountOf(std::span<const KeptSound> sounds)
{
    return std::ranges::fold_left(sounds, 0, [](int count, const KeptSound& sound) {
        return count + static_cast<int>(sound.seeds.size());
    });
}

AnalysisPtr withKeptSounds(const AnalysisPtr& analysis, Index offset,
                           std::span<const KeptSound> sounds, const Progress& progress)
{
    if (sounds.empty()) {
        return analysis;
    }
    const Components& components = analysis->components();
    const bool isFactorised = methodOf(analysis->settings).isFactorised;
    const Moments moments = momentsOf(*analysis, offset, sounds);
    const Matrix before = components.activations().rowsAt(moments.frames);
    Matrix data = magnitudeSpectrogram(analysis->recording(), analysis->grid(), moments.frames,
                                       {moments.bands});
    // A fit by the KL divergence has the sum of its data.
    data = scaled(data, static_cast<float>(sumOf(before) / (sumOf(data) + 1e-30)));

    constexpr int iterations = 20;
    std::vector<AddedSound> refitted;
    Matrix remainder = data;
    for (const KeptSound& sound : sounds) {
        Matrix mask =
            maskOf(sound, moments, progress.step(std::ssize(refitted), std::ssize(sounds)));
        const Matrix part =
            partUnder(mask, data, isFactorised ? analysis->settings.maskExponent : 1);
        remainder = excess(std::move(remainder), part);
        refitted.push_back({std::move(mask), fitAtOwnScale(part, seedsOf(sound, moments),
                                                           {iterations, Solver::Plain})});
    }
    const Matrix others =
        fitAtOwnScale(std::move(remainder), {before, moments.bands.sum(components.spectra())},
                      {iterations, Solver::Plain, components.count()})
            .activations;

    std::vector<std::vector<Merge>> branches;
    std::vector<float> balances = components.balances();
    const NodeId host = hostOf(analysis->tree, before, others);
    for (const KeptSound& sound : sounds) {
        branches.push_back(mergesAbove(sound.analysis->tree, sound.seeds));
        for (const NodeId seed : sound.seeds) {
            balances.push_back(sound.analysis->components().balances()[seed]);
        }
    }
    // Activations that only describe the sound are not improved by a fit.
    Components all(joined(isFactorised ? others : before, refitted, moments), std::move(balances));
    return withBranches(*analysis,
                        analysis->decomposition->grown(std::move(all), refitted, moments.frames),
                        host, branches);
}

} // namespace stemma
