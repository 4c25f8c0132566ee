#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/LayeredDecomposition.h"
#include "core/methods/layers/SceneLinks.h"
#include "core/methods/nmf/Fitting.h"

#include <ranges>

namespace stemma {
namespace {

/// A leaf's activation is the sum of its components', and its spectrum their mean.
Components leavesOf(std::span<const Scene> scenes, Index frames, Index count)
{
    Factors factors{Matrix(frames, count), Matrix(count, scenes.front().components.bins())};
    std::vector<float> sums(count);
    std::vector<float> balances(count);
    for (const Scene& scene : scenes) {
        const Components& own = scene.components;
        const Matrix totals = columnSums(own.activations(), 1e-15F);
        for (Index component = 0; const int leaf : scene.leaves) {
            addScaled(factors.bases.row(leaf), own.spectra().row(component), totals(0, component));
            balances[leaf] += totals(0, component) * own.balances()[component];
            sums[leaf] += totals(0, component++);
        }
        for (Index frame = 0; frame < own.frames(); ++frame) {
            for (Index component = 0; const int leaf : scene.leaves) {
                factors.activations(scene.frames.begin + frame, leaf) +=
                    own.activations()(frame, component++);
            }
        }
    }
    factors.bases = withUnitSum(std::move(factors.bases));
    std::ranges::transform(balances, sums, balances.begin(), std::divides());
    return Components(std::move(factors), std::move(balances));
}

DecompositionPtr decomposeInLayers(const RecordingPtr& recording, const Settings& settings,
                                   const Progress& progress)
{
    const FrameGrid grid = settings.components.grid(recording->rateHz());
    requireMemoryToFit(recording, settings.components);
    Survey survey(*recording, grid, progress.part(0, 0.5));
    const Index frames = survey.shares.rows();
    const std::vector<FrameRange> ranges = settings.components.findsScenes
                                               ? findScenes(*recording, grid, survey.powers)
                                               : std::vector{FrameRange{0, frames}};

    // Each scene keeps its spectra in bins, and the leaves are made from a copy.
    requireMemory(2.0 * sizeof(float) * settings.components.count * grid.bins() *
                      static_cast<double>(ranges.size()),
                  recording->path());

    std::vector<std::optional<LayeredFit>> found(ranges.size());
    std::vector<Kinship> kinships(ranges.size());
    const auto analyseScene = [&](Index scene, const Progress& own) {
        const LayeredFit& fit = found[scene].emplace(
            fitInLayers(recording, settings.components, survey, ranges, scene, own.part(0, 0.85)));
        kinships[scene] = kinshipOf(fit.scene.components, grid, fit.signatures, own.part(0.85, 1));
    };
    parallelWithProgress(std::ssize(ranges), analyseScene, progress.part(0.5, 0.97));
    std::vector<LayeredFit> fits;
    double magnitude = 1e-30;
    for (std::optional<LayeredFit>& fit : found) {
        magnitude += fit->meanMagnitude * static_cast<double>(fit->scene.frames.size());
        fits.push_back(*std::move(fit));
    }
    auto [leavesOfScene, layers, kinship] =
        linkScenes(fits, kinships, grid, settings.components.count, progress.part(0.97, 1));

    // Components of silence are just their random start.
    kinship.likelySources = recording->peak() > 0 ? kinship.likelySources : 1;

    // As in one fit of the whole, whose magnitudes are scaled to a mean of 1.
    const double scale = static_cast<double>(frames) / magnitude;
    std::vector<Scene> scenes;
    double divergence = 0;
    double nmfSeconds = 0;
    for (auto [fit, leaves] : std::views::zip(fits, leavesOfScene)) {
        Scene& scene = scenes.emplace_back(std::move(fit.scene));
        scene.components =
            Components({scaled(scene.components.activations(), static_cast<float>(scale)),
                        scene.components.spectra()},
                       scene.components.balances());
        scene.leaves = leaves;
        divergence += scale * fit.divergence;
        nmfSeconds += fit.nmfSeconds;
    }
    Fit leaves{recording, grid, leavesOf(scenes, frames, std::ssize(layers)), divergence,
               nmfSeconds};
    const char* maskName = LayeredDecomposition::maskName;
    return std::make_shared<const LayeredDecomposition>(
        std::move(leaves), scenes.size() > 1 ? std::move(scenes) : std::vector<Scene>(),
        Heard{std::move(survey.shares), std::move(layers), std::move(kinship)},
        settings.maskExponent,
        settings.learnedMasks ? WeightIds{{maskName, weights::idOf(maskName)}} : WeightIds());
}

} // namespace

MethodEntry layersMethod()
{
    return {.name = "layers",
            .decompose = decomposeInLayers,
            .restore = LayeredDecomposition::restore,
            .isFactorised = true};
}

} // namespace stemma
