#include "core/methods/rare/RareSounds.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/rare/Episode.h"
#include "core/methods/rare/RareBranches.h"

#include <cmath>
#include <ranges>

namespace stemma {
namespace {
/// One sound, and all the episodes that have it.
struct RareSound {
    /// The cluster of the common tree that held most of it.
    NodeId host;
    std::vector<Episode> episodes;
};

void add(Episode episode, NodeId host, std::vector<RareSound>& sounds)
{
    constexpr float leastCosine = 0.9F;
    const auto spectrumOf = [](const Episode& some) {
        return product(columnSums(some.factors.activations), some.factors.bases);
    };
    const auto same = std::ranges::find_if(sounds, [&](const RareSound& sound) {
        return sound.host == host &&
               cosines(spectrumOf(sound.episodes.front()), spectrumOf(episode))(0, 0) > leastCosine;
    });
    (same != sounds.end() ? *same : sounds.emplace_back(RareSound{host, {}}))
        .episodes.push_back(std::move(episode));
}

Components joined(const Components& common, const std::vector<RareSound>& sounds,
                  const Bands& bands)
{
    std::vector<float> balances = common.balances();
    Matrix spectra = common.spectra();
    auto episodes = sounds | std::views::transform(&RareSound::episodes) | std::views::join;
    for (const Episode& episode : episodes) {
        spectra = stacked(spectra, bands.spread(episode.factors.bases));
    }
    Factors factors{Matrix(common.frames(), spectra.rows()), spectra};
    const auto place = [&](const Matrix& part, Index firstFrame, Index firstComponent) {
        for (Index row = 0; row < part.rows(); ++row) {
            std::ranges::copy(part.row(row),
                              &factors.activations(firstFrame + row, firstComponent));
        }
    };
    place(common.activations(), 0, 0);
    for (const Episode& episode : episodes) {
        place(episode.others, episode.frames.begin, 0);
        place(episode.factors.activations, episode.frames.begin, std::ssize(balances));
        balances.append_range(episode.balances);
    }
    return Components(std::move(factors), std::move(balances));
}

RareBranch branchOf(const RareSound& sound)
{
    return {sound.host,
            std::vector(std::from_range, sound.episodes | std::views::transform(&Episode::merges))};
}

} // namespace

Index rareSoundsToTry(const Recording& recording, const Settings& settings)
{
    constexpr Index most = 12;
    constexpr double secondsForEach = 45;
    const int count = settings.components.count;
    if (!settings.findsRareSounds || !methodOf(settings).isFactorised ||
        count <= mostLikelySources) {
        return 0;
    }
    return std::min({most, static_cast<Index>(recording.seconds() / secondsForEach),
                     Index{componentLimits.highest - count} / Episode::componentCount});
}

AnalysisPtr withRareSounds(const AnalysisPtr& analysis, const Progress& progress,
                           const std::function<bool(SampleRange)>& isTaken)
{
    const Index tries = rareSoundsToTry(analysis->recording(), analysis->settings);
    if (tries == 0) {
        return analysis;
    }
    const auto framesIn = [&](double seconds) {
        return std::max<Index>(1, std::llround(seconds / analysis->grid().hopSeconds()));
    };
    // With the context on both sides, an episode is as long as the clips that the features are
    // fitted on.
    const Index context = framesIn(1.5);
    const Components& common = analysis->components();
    const Surprises surprises(*analysis->decomposition, analysis->settings.components,
                              progress.part(0, 0.3));
    std::vector<FrameRange> moments = surprises.greatest(tries, 2 * context);
    std::erase_if(moments, [&](FrameRange moment) {
        return isTaken && isTaken(analysis->grid().samplesUnder(moment));
    });
    if (moments.empty()) {
        return analysis;
    }

    std::vector<RareSound> sounds;
    for (Index number = 0; number < std::ssize(moments); ++number) {
        const FrameRange frames{moments[number].begin - context, moments[number].end + context};
        Episode episode = episodeIn(frames.intersection({0, common.frames()}), *analysis, surprises,
                                    progress.part(0.3, 1).step(number, std::ssize(moments)));
        const NodeId host =
            hostOf(analysis->tree, common.activations().rowsIn(episode.frames), episode.others);
        add(std::move(episode), host, sounds);
    }
    // The most surprising goes highest, so it is the first to appear as the cut comes down.
    return withBranches(
        *analysis,
        analysis->decomposition->grown(joined(common, sounds, surprises.bands()), {}, {}),
        std::vector(std::from_range, sounds | std::views::transform(branchOf)));
}

} // namespace stemma
