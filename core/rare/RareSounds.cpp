#include "core/rare/RareSounds.h"

#include "core/cues/Rows.h"
#include "core/learned/SourceCount.h"
#include "core/rare/Episode.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {
constexpr int componentsEach = 8;

/// One sound, and all the episodes that have it.
struct RareSound {
    /// The cluster of the common tree that held most of it.
    NodeId host;
    std::vector<Episode> episodes;
};

NodeId hostOf(const Episode& episode, const Analysis& common)
{
    const Matrix given = rowSums(transposed(
        excess(common.components().activations().rowsIn(episode.frames), episode.others)));
    return std::ranges::max(common.tree.cutInto(mostLikelySources), {}, [&](NodeId node) {
        const auto leaves = common.tree.leaves(node);
        return std::transform_reduce(leaves.begin(), leaves.end(), 0.0, std::plus(),
                                     [&](NodeId leaf) { return given(leaf, 0); });
    });
}

void add(Episode episode, NodeId host, std::vector<RareSound>& sounds)
{
    constexpr float leastCosine = 0.9F;
    const auto spectrumOf = [](const Episode& some) {
        return transposed(rowSums(transposed(some.sound)));
    };
    const auto same = std::ranges::find_if(sounds, [&](const RareSound& sound) {
        return sound.host == host &&
               cosines(spectrumOf(sound.episodes.front()), spectrumOf(episode))(0, 0) > leastCosine;
    });
    (same != sounds.end() ? *same : sounds.emplace_back(RareSound{host, {}}))
        .episodes.push_back(std::move(episode));
}

/// The activations are those of each episode in turn.
Factors factorsOf(const RareSound& sound)
{
    constexpr int iterations = 40;
    Matrix data;
    for (const Episode& episode : sound.episodes) {
        data = stacked(data, episode.sound);
    }
    return fitAtOwnScale(
        data, randomFactors(data.rows(), data.columns(), componentsEach, 0, Start::Sparse),
        {iterations, Solver::Accelerated});
}

Components joined(const Components& common, const std::vector<RareSound>& sounds,
                  const Bands& bands)
{
    const Index count = common.count() + std::ssize(sounds) * componentsEach;
    Factors factors{Matrix(common.frames(), count), Matrix(count, common.bins())};
    const auto place = [&](const Matrix& part, Index firstFrame, Index firstComponent) {
        for (Index row = 0; row < part.rows(); ++row) {
            std::ranges::copy(part.row(row),
                              &factors.activations(firstFrame + row, firstComponent));
        }
    };
    place(common.activations(), 0, 0);
    auto nextBasis = std::ranges::copy(common.spectra().cells(), factors.bases.cells().begin()).out;
    std::vector<float> balances = common.balances();
    for (const RareSound& sound : sounds) {
        const Factors own = factorsOf(sound);
        Range rows;
        for (const Episode& episode : sound.episodes) {
            rows = {rows.end, rows.end + episode.frames.size()};
            place(episode.others, episode.frames.begin, 0);
            place(own.activations.rowsIn(rows), episode.frames.begin, std::ssize(balances));
        }
        nextBasis = std::ranges::copy(bands.spread(own.bases).cells(), nextBasis).out;
        balances.resize(balances.size() + componentsEach, sound.episodes.front().balance);
    }
    return Components(std::move(factors), std::move(balances));
}

/// The common tree's merges, with those of the rare sounds among them.
std::vector<Merge> mergesWith(const Tree& common, const std::vector<RareSound>& sounds)
{
    const int leaves = common.leafCount() + static_cast<int>(sounds.size()) * componentsEach;
    std::vector<Merge> merges;
    const auto merge = [&](NodeId first, NodeId second, double height) {
        merges.push_back({first, second, height});
        return leaves + static_cast<NodeId>(merges.size()) - 1;
    };
    std::vector<NodeId> branches;
    for (NodeId leaf = common.leafCount(); leaf < leaves; ++leaf) {
        if ((leaf - common.leafCount()) % componentsEach == 0) {
            branches.push_back(leaf);
        } else {
            branches.back() = merge(branches.back(), leaf, common.node(common.leafCount()).height);
        }
    }

    // What stands for each node of the common tree by now.
    std::vector<NodeId> renamed(common.root() + 1);
    std::iota(renamed.begin(), renamed.end(), 0);
    const auto copyNodes = [&](Range nodes) {
        for (auto id = static_cast<NodeId>(nodes.begin); id < nodes.end; ++id) {
            const Tree::Node& node = common.node(id);
            renamed[id] = merge(renamed[node.left], renamed[node.right], node.height);
        }
    };
    const NodeId above = common.root() + 2 - mostLikelySources;
    copyNodes({common.leafCount(), above});
    // The most surprising goes highest, so it is the first to appear as the cut comes down.
    for (Index number = std::ssize(sounds) - 1; number >= 0; --number) {
        const NodeId host = sounds[number].host;
        const double way = static_cast<double>(number + 1) / static_cast<double>(sounds.size() + 1);
        renamed[host] =
            merge(renamed[host], branches[number],
                  std::lerp(common.node(above).height, common.node(above - 1).height, way));
    }
    copyNodes({above, common.root() + 1});
    return merges;
}

} // namespace

Index rareSoundsToTry(const Recording& recording, const Settings& settings)
{
    constexpr Index most = 16;
    constexpr double secondsForEach = 45;
    const int count = settings.components.count;
    if (!settings.findsRareSounds || settings.components.method != Method::Nmf ||
        count <= mostLikelySources) {
        return 0;
    }
    return std::min({most, static_cast<Index>(recording.seconds() / secondsForEach),
                     Index{componentLimits.highest - count} / componentsEach});
}

AnalysisPtr withRareSounds(const AnalysisPtr& analysis, const Progress& progress)
{
    const Index tries = rareSoundsToTry(analysis->recording(), analysis->settings);
    if (tries == 0) {
        return analysis;
    }
    const auto framesIn = [&](double seconds) {
        return std::max<Index>(1, std::llround(seconds / analysis->grid().hopSeconds()));
    };
    // With the context on both sides, an episode is as long as the clips that the cues are fitted
    // on.
    const Index context = framesIn(1.5);
    const Components& common = analysis->components();
    const Surprises surprises(*analysis->decomposition, analysis->settings.components,
                              progress.part(0, 0.3));
    const std::vector<FrameRange> moments = surprises.greatest(tries, 2 * context);
    if (moments.empty()) {
        return analysis;
    }

    std::vector<RareSound> sounds;
    for (Index number = 0; number < std::ssize(moments); ++number) {
        const FrameRange frames{moments[number].begin - context, moments[number].end + context};
        Episode episode = episodeIn(frames.intersection({0, common.frames()}), *analysis, surprises,
                                    progress.part(0.3, 1).step(number, std::ssize(moments)));
        const NodeId host = hostOf(episode, *analysis);
        add(std::move(episode), host, sounds);
    }

    const Decomposition& before = *analysis->decomposition;
    const auto after = std::make_shared<const Decomposition>(
        Decomposition{before.recording, before.grid, joined(common, sounds, surprises.bands()),
                      before.divergence, before.nmfSeconds});
    return std::make_shared<const Analysis>(
        Analysis{analysis->settings,
                 after,
                 Tree(after->components.weights(), mergesWith(analysis->tree, sounds)),
                 {},
                 analysis->likelySources});
}

} // namespace stemma
