#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/LayeredDecomposition.h"
#include "core/methods/layers/SceneLinks.h"
#include "core/methods/layers/TalkerLeaves.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/nmf/Fitting.h"

#include <ranges>
#include <set>

namespace stemma {
namespace {

/// Frees a leaf, by pooling the two that are most alike and in no graft.
bool makeRoom(Leaves& leaves, Talkers& talkers)
{
    std::vector<int> families = Range{0, leaves.count()}.indices<int>();
    for (int& family : families) {
        family =
            talkers.has(family) ? kindCount + family : std::to_underlying(leaves.layers[family]);
    }
    if (std::set(std::from_range, families).size() == families.size()) {
        return false;
    }
    const auto [kept, freed, height] =
        mergesOf(distancesFrom(leaves.kinship.affinities), leaves.kinship.saliences,
                 Linkage::WeightedWard, families)
            .front();
    std::vector<std::vector<int>> members;
    for (int leaf = 0; leaf < leaves.count(); ++leaf) {
        members.push_back(leaf == kept ? std::vector{kept, freed} : std::vector{leaf});
    }
    members.erase(members.begin() + freed);
    leaves.pool(members);
    const auto renumber = [=](int& leaf) {
        leaf = leaf == freed ? kept : leaf - (leaf > freed ? 1 : 0);
    };
    for (Scene& scene : leaves.scenes) {
        std::ranges::for_each(scene.leaves, renumber);
    }
    for (Graft& graft : leaves.grafts) {
        std::ranges::for_each(graft.leaves, renumber);
        renumber(graft.host);
    }
    if (!talkers.ofLeaf.empty()) {
        talkers.ofLeaf.erase(talkers.ofLeaf.begin() + freed);
    }
    return true;
}

/// Adds the hum as the last leaf, which branches off the source that had most of its sound.
Components withHum(const Components& others, const Factors& hum, bool isNoticeable, Leaves& leaves)
{
    const Matrix overlaps = dotProducts(hum.bases, others.spectra());
    const auto claimOf = [&](int leaf) {
        const bool isGrafted = std::ranges::any_of(leaves.grafts, [=](const Graft& graft) {
            return std::ranges::contains(graft.leaves, leaf);
        });
        return std::tuple(!isGrafted, leaves.layers[leaf] != Kind::Voice,
                          overlaps(0, leaf) * others.weights()[leaf]);
    };
    const NodeId host = std::ranges::max(Range{0, others.count()}.indices<int>(), {}, claimOf);
    auto& [affinities, saliences, likelySources] = leaves.kinship;
    const int ungrafted = leaves.grafts.empty()
                              ? likelySources
                              : std::min(likelySources, leaves.grafts.back().amongClusters);
    leaves.grafts.push_back({{others.count()}, host, isNoticeable ? ungrafted : likelySources + 3});
    std::ranges::stable_sort(leaves.grafts, std::greater(), &Graft::amongClusters);
    likelySources += isNoticeable ? 1 : 0;
    affinities = withLoners(affinities, others.count() + 1);
    saliences.push_back(1);
    leaves.layers.push_back(Kind::Background);
    std::vector<float> balances = others.balances();
    balances.push_back(balances[host]);
    return Components(
        {sideBySide({others.activations(), hum.activations}), stacked(others.spectra(), hum.bases)},
        std::move(balances));
}

/// In a few seconds, nothing tells the mains from any other steady tone.
bool isNoticeable(const Hum& hum, const Recording& recording)
{
    constexpr double shortestSeconds = 6;
    constexpr double leastShare = 1e-3;
    return recording.seconds() > shortestSeconds &&
           hum.energy() > leastShare * recording.energyIn({0, recording.length()});
}

DecompositionPtr decomposeInLayers(const RecordingPtr& whole, const Settings& settings,
                                   const Progress& progress)
{
    const FrameGrid grid = settings.components.grid(whole->rateHz());
    requireMemoryToFit(whole, settings.components);
    // The masks will apply to what the hum leaves, so that is what they are made from.
    std::shared_ptr<const Hum> hum = Hum::in(*whole, progress.part(0, 0.04));
    const bool hums = hum && isNoticeable(*hum, *whole);
    const RecordingPtr recording = hums ? hum->takenFrom(*whole, progress.part(0.04, 0.06)) : whole;
    Survey survey(*recording, grid, progress.part(0.06, 0.5));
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
    parallelWithProgress(std::ssize(ranges), analyseScene, progress.part(0.5, 0.88));
    std::vector<LayeredFit> fits;
    double magnitude = 1e-30;
    for (std::optional<LayeredFit>& fit : found) {
        magnitude += fit->meanMagnitude * static_cast<double>(fit->scene.frames.size());
        fits.push_back(*std::move(fit));
    }
    auto [leavesOfScene, layers, kinship] =
        linkScenes(fits, kinships, grid, settings.components.count, progress.part(0.88, 0.9));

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
    Leaves leaves{std::move(scenes), std::move(layers), std::move(kinship)};
    Talkers talkers = partTalkers(leaves, *recording, grid, survey.shares, progress.part(0.9, 1));
    hum = hum && makeRoom(leaves, talkers) ? hum : nullptr;
    Components components = leaves.components(frames);
    Matrix places = Places::levelsOf(*recording, grid, components);
    const int humLeaf = components.count();
    if (hum) {
        Factors factors = hum->factorsOn(grid, frames);
        factors.activations =
            scaled(std::move(factors.activations), static_cast<float>(scale) / recording->peak());
        components = withHum(components, factors, hums, leaves);
    }
    if (leaves.scenes.size() == 1 && leaves.grafts.empty()) {
        leaves.scenes.clear();
    }
    const char* maskName = LayeredDecomposition::maskName;
    return std::make_shared<const LayeredDecomposition>(
        Fit{whole, grid, std::move(components), divergence, nmfSeconds}, std::move(leaves.scenes),
        Heard{std::move(survey.shares), std::move(leaves.layers), std::move(leaves.kinship),
              std::move(leaves.grafts), std::move(talkers), std::move(hum), humLeaf,
              std::move(places)},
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
