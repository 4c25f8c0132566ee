#include "core/methods/rare/Episode.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/rare/RareBranches.h"

#include <cmath>

namespace stemma {
namespace {
/// Starts on the grid, so that its frame n is the recording's frame `frames.begin` + n.
RecordingPtr clipOf(const Analysis& analysis, FrameRange frames)
{
    const Recording& whole = analysis.recording();
    const Index hop = analysis.grid().hopSamples();
    auto clip = std::make_shared<Recording>(whole.rateHz(), whole.channels(), Origin{whole.path()});
    clip->append(whole.read({frames.begin * hop, frames.end * hop}));
    return clip;
}

/// The upper branch with the most surplus for its size, and any other that has much of the surplus,
/// since two things can happen at once. 1 for each of their leaves, and 0 for the others.
std::vector<int> surprisingLeaves(const Analysis& clip, const Surprises::Passage& passage,
                                  const Bands& bands)
{
    const Matrix spectra = bands.sum(clip.components().spectra());
    const Matrix activations = clip.components().activations().rowsIn({0, passage.data.rows()});
    const Matrix model = product(activations, spectra);
    const auto sharedOut = [&](Matrix values) {
        const Matrix ratios = combined(std::move(values), model, [](float value, float whole) {
            return value / (whole + 1e-20F);
        });
        return columnSums(combined(dotProducts(ratios, spectra), activations, std::multiplies()));
    };
    const Matrix surplus = sharedOut(passage.surplus);
    const Matrix size = sharedOut(passage.data);
    const Tree& tree = clip.tree;
    const auto meritOf = [&](NodeId node) {
        return sumUnder(tree, node, surplus.cells()) /
               std::pow(sumUnder(tree, node, size.cells()) + 1e-30, 0.4);
    };
    Cut upper;
    for (int clusters = 2; clusters <= mostLikelySources; ++clusters) {
        std::ranges::copy(tree.cutInto(clusters), std::back_inserter(upper));
    }
    constexpr double muchShare = 0.1;
    Cut chosen = tree.cutInto(mostLikelySources);
    std::erase_if(chosen, [&](NodeId node) {
        return sumUnder(tree, node, surplus.cells()) <= muchShare * sumOf(surplus);
    });
    chosen.push_back(std::ranges::max(upper, {}, meritOf));
    std::vector<int> kept(tree.leafCount());
    for (const NodeId node : chosen) {
        for (const NodeId leaf : tree.leaves(node)) {
            kept[leaf] = 1;
        }
    }
    return kept;
}

/// The kept leaves in as many branches as an episode has components, or fewer if they are fewer.
Cut partsOf(const Tree& tree, const std::vector<int>& kept)
{
    Cut parts;
    for (int clusters = mostLikelySources;
         std::ssize(parts) < Episode::componentCount && clusters <= tree.leafCount(); ++clusters) {
        parts = tree.cutInto(clusters);
        std::erase_if(parts, [&](NodeId node) { return kept[tree.leaves(node).front()] == 0; });
    }
    return parts;
}

/// frames x bands. It fades in and out, so that the episode's edges make no seam.
Matrix maskOf(const AnalysisPtr& clip, const std::vector<int>& groups, Index frames,
              const Bands& bands)
{
    constexpr double fadeSeconds = 0.4;
    Matrix masks(2, bands.bins());
    Matrix mask(frames, bands.count());
    for (Index frame = 0; frame < frames; ++frame) {
        clip->decomposition->masks(frame, groups, masks);
        const double fromEdge =
            static_cast<double>(std::min(frame, frames - 1 - frame)) * clip->grid().hopSeconds();
        const auto fade = static_cast<float>(std::min(fromEdge / fadeSeconds, 1.0));
        for (Index band = 0; band < bands.count(); ++band) {
            mask(frame, band) = fade * masks(1, bands.binsOf(band).begin);
        }
    }
    return mask;
}

} // namespace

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

Episode episodeIn(FrameRange frames, const Analysis& analysis, const Surprises& surprises,
                  const Progress& progress)
{
    const AnalysisPtr clip = analyse(clipOf(analysis, frames), analysis.settings, progress);
    const Surprises::Passage passage = surprises.in(frames);
    const Bands& bands = surprises.bands();
    const std::vector<int> kept = surprisingLeaves(*clip, passage, bands);
    const Cut parts = partsOf(clip->tree, kept);
    Episode episode{frames, {}, {}, mergesAbove(clip->tree, parts), {}};

    // Each part starts as the sum of its leaves.
    const Components& leaves = clip->components();
    Matrix members(std::ssize(parts), leaves.count());
    Matrix shares = members;
    for (Index part = 0; part < members.rows(); ++part) {
        float balance = 0;
        for (const NodeId leaf : clip->tree.leaves(parts[part])) {
            members(part, leaf) = 1;
            shares(part, leaf) =
                static_cast<float>(leaves.weights()[leaf] / clip->tree.node(parts[part]).weight);
            balance += shares(part, leaf) * leaves.balances()[leaf];
        }
        episode.balances.push_back(balance);
    }
    constexpr int iterations = 20;
    const Matrix sound =
        combined(maskOf(clip, kept, frames.size(), bands), passage.data, std::multiplies());
    episode.factors =
        fitAtOwnScale(sound,
                      {dotProducts(leaves.activations().rowsIn({0, frames.size()}), members),
                       product(shares, bands.sum(leaves.spectra()))},
                      {iterations / 2, Solver::Plain});

    const Components& common = analysis.components();
    episode.others =
        fitAtOwnScale(
            excess(passage.data, sound),
            {common.activations().rowsIn(frames), bands.sum(common.spectra())},
            {iterations, Solver::Accelerated, common.count(), analysis.settings.components.fits()})
            .activations;
    return episode;
}

} // namespace stemma
