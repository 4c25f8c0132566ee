#include "core/methods/layers/TalkerLeaves.h"

#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/talkers/TalkerClusters.h"
#include "core/methods/talkers/TalkerNetwork.h"

#include <cmath>
#include <map>

namespace stemma {
namespace {

/// Those of the voice layer that go with its main source. The layer may hold other sounds too.
std::vector<int> leavesOfTalk(const Leaves& leaves, const Tree& tree, float leastAffinity)
{
    Matrix main(1, leaves.count());
    for (const NodeId source : tree.cutInto(leaves.kinship.likelySources)) {
        Matrix own(1, leaves.count());
        for (const NodeId leaf : tree.leaves(source)) {
            own(0, leaf) =
                leaves.layers[leaf] == Kind::Voice ? static_cast<float>(tree.node(leaf).weight) : 0;
        }
        main = sumOf(own) > std::max(sumOf(main), tree.node(source).weight / 2) ? own : main;
    }
    const Matrix affinities = product(withUnitSum(main), leaves.kinship.affinities);
    std::vector<int> talk = Range{0, leaves.count()}.indices<int>();
    std::erase_if(talk, [&](int leaf) {
        return leaves.layers[leaf] != Kind::Voice || affinities(0, leaf) < leastAffinity;
    });
    return talk;
}

/// The network's bands of some rows, which a low rate does not have all of.
Matrix inTalkBands(const Matrix& rows)
{
    return rows.columns() >= talkBands
               ? rows.columnsIn({0, talkBands})
               : sideBySide({rows, Matrix(rows.rows(), talkBands - rows.columns())});
}

/// What the network makes of all frames. Those in no scene are silent.
struct HeardTalk {
    Table<std::uint8_t> firstShares;
    Matrix voiceprints;
    std::vector<float> levels;
};

class TalkListener {
public:
    TalkListener(const Leaves& leaves, const std::vector<int>& talk, const Recording& recording,
                 const FrameGrid& grid, const Table<ShareCode>& shares)
        : m_leaves(leaves), m_talk(talk), m_recording(recording), m_grid(grid), m_shares(shares)
    {
    }

    HeardTalk heard(const Progress& progress) const
    {
        constexpr Index framesAtOnce = 1024;
        constexpr Index voiceprintSize = 32;
        const Index frames = m_shares.rows();
        HeardTalk talk{
            {frames, talkBands}, {2 * frames, voiceprintSize}, std::vector<float>(2 * frames)};
        std::vector<std::pair<const Scene*, FrameRange>> parts;
        for (const Scene& scene : m_leaves.scenes) {
            const Index count = scene.frames.chunkCount(framesAtOnce);
            for (Index part = 0; part < count; ++part) {
                const FrameRange some = scene.frames.chunk(part, scene.frames.chunkCount(count));
                parts.emplace_back(&scene, some);
            }
        }
        parallelFor(
            std::ssize(parts),
            [&](Index part) { hear(*parts[part].first, parts[part].second, talk); }, progress);
        return talk;
    }

private:
    /// The share of the voice layer's model that is talk, as frames x bands. None if there is none.
    Matrix partOfLayer(const Scene& scene, FrameRange frames) const
    {
        Matrix inLayer(1, scene.components.count());
        Matrix isTalk = inLayer;
        for (Index component = 0; component < inLayer.columns(); ++component) {
            isTalk(0, component) = std::ranges::contains(m_talk, scene.leaves[component]) ? 1 : 0;
            inLayer(0, component) =
                scene.layers[component] == Kind::Voice ? 1 : isTalk(0, component);
        }
        if (sumOf(isTalk) == 0 || frames.empty()) {
            return {};
        }
        const Matrix spectra = inTalkBands(m_bands.sum(scene.components.spectra()));
        const Matrix activations =
            scene.components.activations().rowsIn(frames.shifted(-scene.frames.begin));
        return combined(product(times(activations, isTalk), spectra),
                        product(times(activations, inLayer), spectra),
                        [](float part, float all) { return (part + 1e-20F) / (all + 1e-20F); });
    }

    void hear(const Scene& scene, FrameRange frames, HeardTalk& talk) const
    {
        Matrix magnitudes = partOfLayer(scene, frames);
        if (magnitudes.rows() == 0) {
            return;
        }
        for (const Index frame : frames.indices()) {
            const auto row = magnitudes.row(frame - frames.begin);
            const Matrix voice = m_reader.read(m_shares.row(frame));
            std::ranges::transform(row, voice.row(0), row.begin(), std::multiplies());
        }
        magnitudes = times(
            std::move(magnitudes),
            inTalkBands(magnitudeSpectrogram(m_recording, m_grid, frames.indices(), {m_bands})));
        const auto [shares, voiceprints] = voicePairsOf(magnitudes);
        std::ranges::transform(shares.cells(), &talk.firstShares(frames.begin, 0),
                               [](float share) { return std::lrint(255 * share); });
        std::ranges::copy(voiceprints.cells(), &talk.voiceprints(2 * frames.begin, 0));
        const Matrix first = times(shares, magnitudes);
        Matrix voices = sideBySide({first, excess(magnitudes, first)});
        voices.reshape(talkBands);
        std::ranges::copy(squareRoots(rowSums(times(voices, voices))).cells(),
                          &talk.levels[2 * frames.begin]);
    }

    const Leaves& m_leaves;
    const std::vector<int>& m_talk;
    const Recording& m_recording;
    const FrameGrid& m_grid;
    const Table<ShareCode>& m_shares;
    Bands m_bands{m_grid.bins(), talkResolution};
    ShareReader m_reader{m_grid, m_bands};
};

/// Those who have next to nothing of a scene are left out of it, and their chances go to the
/// others.
std::vector<int> talkersIn(FrameRange frames, Matrix& chances, std::span<const float> levels)
{
    constexpr float leastShare = 0.01F;
    const Range voices{2 * frames.begin, 2 * frames.end};
    const Matrix own = chances.rowsIn(voices);
    const Matrix sums = product(rowOf(levels.subspan(voices.begin, voices.size())), own);
    const Matrix isThere = mapped(
        sums, [least = leastShare * sumOf(sums)](float sum) { return sum >= least ? 1.0F : 0.0F; });
    std::ranges::copy(
        withUnitSum(times(mapped(own, [](float chance) { return chance + 1e-9F; }), isThere))
            .cells(),
        &chances(voices.begin, 0));
    std::vector<int> present = Range{0, chances.columns()}.indices<int>();
    std::erase_if(present, [&](int talker) { return isThere(0, talker) == 0; });
    return present;
}

/// The leaf for a talker's part of a component of this old leaf. The talker may be none.
using LeafFor = std::function<int(int oldLeaf, int talker)>;

/// Each component of talk becomes one for each of these talkers, which add up to it.
Scene parted(const Scene& scene, std::span<const int> present, const Talkers& talkers,
             const std::vector<int>& talk, const LeafFor& leafFor)
{
    const Components& old = scene.components;
    const Table<std::uint8_t> codes = talkers.firstShares.rowsIn(scene.frames);
    Matrix shares(codes.rows(), talkBands);
    std::ranges::transform(codes.cells(), shares.cells().begin(),
                           [](float code) { return code / 255; });
    const Matrix spectra = inTalkBands(Bands(old.bins(), talkResolution).sum(old.spectra()));
    const Matrix inFirst = dotProducts(withUnitSum(times(spectra, spectra)), shares);
    const Matrix chances = transposed(talkers.chances.rowsIn(scene.frames));

    Scene result{scene.frames, old, {}};
    std::vector<Index> origins;
    std::vector<int> owners;
    std::vector<float> balances;
    for (Index component = 0; component < old.count(); ++component) {
        const bool isTalk = std::ranges::contains(talk, scene.leaves[component]);
        for (const int talker : isTalk ? present : std::span(&Talkers::none, 1)) {
            origins.push_back(component);
            owners.push_back(talker);
            balances.push_back(old.balances()[component]);
            result.layers.push_back(scene.layers[component]);
            result.leaves.push_back(leafFor(scene.leaves[component], talker));
        }
    }
    Matrix courses = transposed(old.activations()).rowsAt(origins);
    for (Index row = 0; row < courses.rows(); ++row) {
        for (Index frame = 0; owners[row] != Talkers::none && frame < courses.columns(); ++frame) {
            courses(row, frame) *=
                std::lerp(chances(talkers.count() + owners[row], frame),
                          chances(owners[row], frame), inFirst(origins[row], frame));
        }
    }
    result.components =
        Components({transposed(courses), old.spectra().rowsAt(origins)}, std::move(balances));
    return result;
}

/// Gives the talkers the leaves of talk between them: each gets bundles of all of those leaves.
void giveOutLeaves(Leaves& leaves, Talkers& talkers, const std::vector<int>& talk,
                   std::span<const std::vector<int>> present)
{
    Leaves only{{}, leaves.layers, leaves.kinship};
    only.pool(std::vector(
        std::from_range, talk | std::views::transform([](int leaf) { return std::vector{leaf}; })));
    const Tree tree = only.tree();
    std::vector<std::vector<int>> members;
    std::map<std::pair<int, int>, int> numbers;
    const auto leafFor = [&](int oldLeaf, int talker) {
        std::vector bundle{oldLeaf};
        if (talker != Talkers::none) {
            const std::vector<int> bundles = tree.clusterOfLeaf(static_cast<int>(
                (std::ssize(talk) + talkers.count() - 1 - talker) / talkers.count()));
            const int own = bundles[std::ranges::find(talk, oldLeaf) - talk.begin()];
            bundle.clear();
            for (const auto [leaf, number] : std::views::zip(talk, bundles)) {
                bundle.insert(bundle.end(), number == own ? 1 : 0, leaf);
            }
        }
        const auto [place, isNew] = numbers.try_emplace({bundle.front(), talker}, members.size());
        if (isNew) {
            members.push_back(bundle);
            talkers.ofLeaf.push_back(talker);
        }
        return place->second;
    };
    for (auto [scene, some] : std::views::zip(leaves.scenes, present)) {
        scene = parted(scene, some, talkers, talk, leafFor);
    }
    leaves.pool(members);
}

/// Talkers part below the likely sources, and below any split that may well be a further one.
void graftTalkers(Leaves& leaves, const Talkers& talkers, const Tree& before,
                  const std::vector<int>& talk, bool areDistinct)
{
    const double doubtfulHeight = areDistinct ? 0.45 : 0.35;
    int among = leaves.kinship.likelySources;
    while (among < before.leafCount() &&
           before.node(before.root() + 1 - among).height > doubtfulHeight) {
        ++among;
    }
    // The talkers take the place of all sources that were mostly talk.
    const auto talkSources = [&](int count) {
        return static_cast<int>(std::ranges::count_if(before.cutInto(count), [&](NodeId source) {
            double weight = 0;
            for (const NodeId leaf : before.leaves(source)) {
                weight += std::ranges::contains(talk, leaf) ? before.node(leaf).weight : 0;
            }
            return weight > before.node(source).weight / 2;
        }));
    };
    among -= areDistinct ? std::max(talkSources(among) - 1, 0) : 0;
    const auto host =
        static_cast<NodeId>(std::ranges::find(talkers.ofLeaf, 0) - talkers.ofLeaf.begin());
    for (Index talker = talkers.count() - 1; talker > 0; --talker) {
        Graft& graft =
            leaves.grafts.emplace_back(Range{0, leaves.count()}.indices<int>(), host, among);
        std::erase_if(graft.leaves, [&](NodeId leaf) { return talkers.ofLeaf[leaf] != talker; });
    }
    // A talker's own leaves join early, whatever else they are like.
    Matrix& affinities = leaves.kinship.affinities;
    for (Index one = 0; one < leaves.count(); ++one) {
        for (Index other = 0; talkers.has(one) && other < leaves.count(); ++other) {
            const bool isSame = talkers.ofLeaf[one] == talkers.ofLeaf[other];
            affinities(one, other) = isSame ? std::lerp(affinities(one, other), 1.0F, 0.6F)
                                     : talkers.has(other) ? affinities(one, other) / 2
                                                          : affinities(one, other);
        }
    }
    if (areDistinct) {
        leaves.kinship.likelySources = among + static_cast<int>(talkers.count()) - 1;
    }
}

} // namespace

Talkers partTalkers(Leaves& leaves, const Recording& recording, const FrameGrid& grid,
                    const Table<ShareCode>& shares, const Progress& progress)
{
    const Tree tree = leaves.tree();
    std::vector<int> talk = leavesOfTalk(leaves, tree, 0.3F);
    // The network knows only frames of about the usual length.
    const FrameGrid usual = ComponentSettings().grid(grid.rateHz());
    if (talk.size() < 2 || grid.fftSize() != usual.fftSize() ||
        std::abs(std::log2(grid.hopSeconds() / usual.hopSeconds())) > 0.5) {
        return {};
    }
    HeardTalk heard = TalkListener(leaves, talk, recording, grid, shares).heard(progress);
    // Talkers who speak at once may well have been taken for several sources.
    if (const std::vector<int> all = leavesOfTalk(leaves, tree, 0);
        all != talk && overlapOf(heard.voiceprints, heard.levels) > overlapAtOnce) {
        talk = all;
        heard = TalkListener(leaves, talk, recording, grid, shares).heard(progress.part(1, 1));
    }
    auto& [firstShares, voiceprints, levels] = heard;
    auto [chances, areDistinct] = clusterTalkers(
        voiceprints, levels, std::min(mostLikelySources, static_cast<int>(talk.size())),
        grid.hopSeconds());
    const Index count = chances.columns();
    std::vector<std::vector<int>> present;
    for (const Scene& scene : leaves.scenes) {
        present.push_back(talkersIn(scene.frames, chances, levels));
    }
    chances.reshape(2 * count);
    Talkers talkers{{}, std::move(firstShares), std::move(chances)};
    if (count == 1) {
        return {};
    }
    Leaves changed = leaves;
    giveOutLeaves(changed, talkers, talk, present);
    // Somebody may have next to nothing of any scene.
    if (!std::ranges::all_of(Range{0, count}.indices(),
                             std::bind_front(std::ranges::contains, talkers.ofLeaf))) {
        return {};
    }
    graftTalkers(changed, talkers, tree, talk, areDistinct);
    leaves = std::move(changed);
    return talkers;
}

} // namespace stemma
