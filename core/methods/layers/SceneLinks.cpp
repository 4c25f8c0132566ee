#include "core/methods/layers/SceneLinks.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/tree/Linkage.h"

#include <cmath>
#include <map>
#include <ranges>
#include <set>

namespace stemma {
namespace {

/// The leaves so far, or one scene's components.
struct Bundles {
    Portraits portraits;
    Matrix affinities;
    std::vector<double> saliences;
    std::vector<Kind> layers;
};

/// Each of a scene's likely sources, as its components.
std::vector<std::vector<int>> likelySourcesOf(const Kinship& kinship)
{
    const Tree tree =
        agglomerate(distancesFrom(kinship.affinities), kinship.saliences, Linkage::WeightedWard);
    std::vector<std::vector<int>> sources;
    for (const NodeId branch : tree.cutInto(kinship.likelySources)) {
        sources.emplace_back(std::from_range, tree.leaves(branch));
    }
    return sources;
}

/// Of some components, the class that has most of their salience.
int mostSalient(std::span<const int> components, const Kinship& kinship,
                const std::function<int(int)>& classOf)
{
    std::map<int, double> sums;
    for (const int component : components) {
        sums[classOf(component)] += kinship.saliences[component];
    }
    return std::ranges::max_element(sums, {}, [](auto sum) { return sum.second; })->first;
}

/// What goes on through the background is held less close to other layers. Some scenes would take
/// it for a sound's own noise, and it would then change sources where the scene changes.
Bundles bundlesOf(const LayeredFit& fit, Kinship kinship, const FrameGrid& grid)
{
    constexpr double lastingSeconds = 7;
    constexpr float closeness = 0.3F;
    const std::vector<Kind>& layers = fit.scene.layers;
    const double seconds = static_cast<double>(fit.scene.frames.size()) * grid.hopSeconds();
    const Matrix fills = logFill(transposed(fit.scene.components.activations()));
    for (Index one = 0; one < fills.rows(); ++one) {
        const bool lasts =
            layers[one] == Kind::Background && seconds * std::exp(fills(one, 0)) > lastingSeconds;
        for (Index other = 0; lasts && other < fills.rows(); ++other) {
            kinship.affinities(one, other) *= layers[other] == Kind::Background ? 1 : closeness;
            kinship.affinities(other, one) = kinship.affinities(one, other);
        }
    }
    return {portraitsOf(fit.scene.components, grid, fit.signatures, kinship), kinship.affinities,
            kinship.saliences, layers};
}

Portraits joined(const Portraits& earlier, const Portraits& later)
{
    return {earlier.own.followedBy(later.own), earlier.companions.followedBy(later.companions)};
}

/// earlier x later: the link network's chances. All talk is one source and so is all background,
/// however they change from scene to scene.
Matrix chancesBetween(const Portraits& earlier, const Portraits& later)
{
    const auto first = static_cast<int>(earlier.own.spectra.rows());
    std::vector<ComponentPair> pairs;
    for (int one = 0; one < first; ++one) {
        for (int other = 0; other < later.own.spectra.rows(); ++other) {
            pairs.push_back({one, first + other});
        }
    }
    const std::vector<float> chances =
        weights::of(weights::Job::LayersLink).chances(linkFeatures(earlier, later).ofPairs(pairs));
    const Range lasting{0, std::to_underlying(Kind::Sound)};
    return combined(dotProducts(earlier.companions.signatures.layers.columnsIn(lasting),
                                later.companions.signatures.layers.columnsIn(lasting)),
                    rowOf(chances), [](float ofOneKind, float chance) {
                        return std::lerp(chance, 1.0F, 0.9F * ofOneKind);
                    });
}

/// earlier x later, by spectra and fingerprints. Background is likely to go on, so there it is
/// enough that the two themselves are somewhat alike.
Matrix likenessOf(const Portraits& earlier, const Portraits& later)
{
    constexpr float backgroundBonus = 0.1F;
    const auto alike = [](const Outlines& one, const Outlines& other) {
        return combined(cosines(squareRoots(one.spectra), squareRoots(other.spectra)),
                        cosines(one.signatures.fingerprints, other.signatures.fingerprints),
                        [](float a, float b) { return (a + b) / 2; });
    };
    const Range background = Range{0, 1}.shifted(std::to_underlying(Kind::Background));
    const Matrix inBackground = dotProducts(earlier.own.signatures.layers.columnsIn(background),
                                            later.own.signatures.layers.columnsIn(background));
    Matrix likeness = alike(earlier.own, later.own);
    const Matrix ofCompanions = alike(earlier.companions, later.companions);
    for (auto [own, companions, both] :
         std::views::zip(likeness.cells(), ofCompanions.cells(), inBackground.cells())) {
        own = std::lerp((own + companions) / 2, own + backgroundBonus, both);
    }
    return likeness;
}

/// Weights that add up to 1 on the columns that each row is most like, or to less if it is like
/// none.
Matrix twinsIn(Matrix likeness)
{
    constexpr float unlike = 0.85F;
    constexpr float sure = 0.95F;
    constexpr float spread = 0.02F;
    for (Index row = 0; row < likeness.rows(); ++row) {
        const auto cells = likeness.row(row);
        const float best = std::ranges::max(cells);
        std::ranges::for_each(
            cells, [=](float& cell) { cell = std::exp(std::max((cell - best) / spread, -30.0F)); });
        const float scale = std::clamp((best - unlike) / (sure - unlike), 0.0F, 1.0F) /
                            std::reduce(cells.begin(), cells.end());
        std::ranges::for_each(cells, [=](float& cell) { cell *= scale; });
    }
    return likeness;
}

/// earlier x later. What has a twin on the other side goes with whatever that goes with, since
/// sounds are best told apart where they are heard together. The network decides the rest.
Matrix linksBetween(const Bundles& earlier, const Bundles& later)
{
    constexpr float networkWeight = 0.2F;
    const Matrix likeness = likenessOf(earlier.portraits, later.portraits);
    const Matrix ofEarlier = twinsIn(likeness);
    const Matrix ofLater = twinsIn(transposed(likeness));
    const Matrix earlierWeights = rowSums(ofEarlier);
    const Matrix laterWeights = rowSums(ofLater);
    Matrix links = scaled(chancesBetween(earlier.portraits, later.portraits), networkWeight);
    addScaled(links.cells(), product(ofEarlier, later.affinities).cells(), 1);
    addScaled(links.cells(), dotProducts(earlier.affinities, ofLater).cells(), 1);
    for (Index one = 0; one < links.rows(); ++one) {
        for (Index other = 0; other < links.columns(); ++other) {
            links(one, other) /= networkWeight + earlierWeights(one, 0) + laterWeights(other, 0);
        }
    }
    return links;
}

/// Each side keeps its own affinities.
Bundles joined(Bundles earlier, const Bundles& later)
{
    const Matrix links = linksBetween(earlier, later);
    earlier.affinities = stacked(sideBySide({earlier.affinities, links}),
                                 sideBySide({transposed(links), later.affinities}));
    earlier.portraits = joined(earlier.portraits, later.portraits);
    earlier.saliences.append_range(later.saliences);
    earlier.layers.append_range(later.layers);
    return earlier;
}

/// For each bundle, which of at most so many it joins: one of its sound, with a like spectrum.
std::vector<int> destinationsOf(const Bundles& bundles, int most)
{
    constexpr float spectrumWeight = 0.3F;
    const Matrix likeness =
        combined(bundles.affinities, cosines(squareRoots(bundles.portraits.own.spectra)),
                 [](float chance, float cosine) { return chance - spectrumWeight * (1 - cosine); });
    const std::vector layers(std::from_range,
                             bundles.layers | std::views::transform(std::to_underlying<Kind>));
    const Tree tree(bundles.saliences, mergesOf(distancesFrom(likeness), bundles.saliences,
                                                Linkage::WeightedWard, layers));
    return tree.clusterOfLeaf(most);
}

/// Those from `firstNew` on are of the newest scene.
Bundles merged(const Bundles& bundles, std::span<const int> destinations, Index firstNew)
{
    const Index count = std::ranges::max(destinations) + 1;
    Matrix members(count, std::ssize(destinations));
    for (Index bundle = 0; bundle < members.columns(); ++bundle) {
        members(destinations[bundle], bundle) = static_cast<float>(bundles.saliences[bundle]);
    }
    const Matrix shares = withUnitSum(members);
    Bundles result{
        {bundles.portraits.own.pooledBy(shares), bundles.portraits.companions.pooledBy(shares)},
        dotProducts(product(shares, bundles.affinities), shares),
        {},
        {}};
    for (Index bundle = 0; bundle < count; ++bundle) {
        const auto own = members.row(bundle);
        // Scenes add up as powers, or what is in every one would leave no leaf for a rare sound.
        result.saliences.push_back(std::hypot(std::reduce(own.begin(), own.begin() + firstNew),
                                              std::reduce(own.begin() + firstNew, own.end())));
        const Index heaviest = std::ranges::max_element(own) - own.begin();
        result.layers.push_back(bundles.layers[heaviest]);
        result.affinities(bundle, bundle) = 1;
    }
    return result;
}

/// A sound that is in many scenes would be split before one that comes once is found.
std::vector<double> evened(std::vector<double> saliences, const Matrix& affinities)
{
    const Matrix ofItsSound = dotProducts(combined(affinities, affinities, std::multiplies()),
                                          rowOf(std::vector<float>(std::from_range, saliences)));
    for (Index leaf = 0; leaf < ofItsSound.rows(); ++leaf) {
        saliences[leaf] /= std::sqrt(std::max(ofItsSound(leaf, 0), 1.0F));
    }
    return saliences;
}

/// The scenes say what is a source, and the links which of those are the same: the count goes down
/// to the last split that leaves some scene's source on each side, and whose sides are unlike.
int likelySourcesOver(const LinkedScenes& linked, std::span<const Kinship> kinships)
{
    constexpr double mostAffinity = 0.55;
    const Matrix& affinities = linked.kinship.affinities;
    const Tree tree =
        agglomerate(distancesFrom(affinities), linked.kinship.saliences, Linkage::WeightedWard);
    const auto sources =
        kinships | std::views::transform(likelySourcesOf) | std::ranges::to<std::vector>();
    for (int count = std::min(mostLikelySources, tree.leafCount()); count > 1; --count) {
        const std::vector<int> clusters = tree.clusterOfLeaf(count);
        std::set<int> held;
        for (std::size_t scene = 0; scene < sources.size(); ++scene) {
            for (const std::vector<int>& source : sources[scene]) {
                held.insert(mostSalient(source, kinships[scene], [&](int component) {
                    return clusters[linked.leavesOfScene[scene][component]];
                }));
            }
        }
        const auto isHeld = [&](NodeId side) {
            return held.contains(clusters[tree.leaves(side).front()]);
        };
        const Tree::Node& split = tree.node(tree.root() + 2 - count);
        if (isHeld(split.left) && isHeld(split.right) &&
            meanAffinity(tree, affinities, split.left, split.right) < mostAffinity) {
            return count;
        }
    }
    return 1;
}

} // namespace

Portraits portraitsOf(const Components& components, const FrameGrid& grid,
                      const Signatures& signatures, const Kinship& kinship)
{
    Outlines own = outlinesOf(components, grid, 0, signatures);
    own.envelopes = {};
    const std::vector<float> saliences(std::from_range, kinship.saliences);
    return {own, own.pooledBy(companionsOf(kinship.affinities, saliences))};
}

Features linkFeatures(const Portraits& earlier, const Portraits& later)
{
    auto [own, companions] = joined(earlier, later);
    // Weights mean nothing across scenes.
    companions.weights.assign(own.spectra.rows(), 1 / static_cast<float>(own.spectra.rows()));
    Features features = spectralFeatures(companions);
    features.append(signatureFeatures(companions));
    features.append({{cosines(squareRoots(own.spectra)), cosines(own.signatures.fingerprints)},
                     {},
                     {own.signatures.layers}});
    return features;
}

LinkedScenes linkScenes(std::span<const LayeredFit> fits, std::span<const Kinship> kinships,
                        const FrameGrid& grid, int mostLeaves, const Progress& progress)
{
    LinkedScenes linked{{Range{0, fits[0].scene.components.count()}.indices<int>()},
                        fits[0].scene.layers,
                        kinships[0]};
    if (fits.size() == 1) {
        return linked;
    }
    // Each scene meets only the leaves so far, so the cost grows no faster than the length.
    Bundles leaves = bundlesOf(fits[0], kinships[0], grid);
    for (Index scene = 1; scene < std::ssize(fits); ++scene) {
        progress.report(scene, std::ssize(fits));
        const Index firstNew = std::ssize(leaves.saliences);
        const Bundles all =
            joined(std::move(leaves), bundlesOf(fits[scene], kinships[scene], grid));
        const std::vector<int> destinations = destinationsOf(all, mostLeaves);
        for (int& leaf : linked.leavesOfScene | std::views::join) {
            leaf = destinations[leaf];
        }
        linked.leavesOfScene.emplace_back(destinations.begin() + firstNew, destinations.end());
        leaves = merged(all, destinations, firstNew);
    }
    linked.layers = leaves.layers;
    linked.kinship = {leaves.affinities, evened(leaves.saliences, leaves.affinities)};
    linked.kinship.likelySources = likelySourcesOver(linked, kinships);
    return linked;
}

} // namespace stemma
