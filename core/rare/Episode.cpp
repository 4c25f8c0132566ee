#include "core/rare/Episode.h"

#include "core/cues/Rows.h"
#include "core/learned/SourceCount.h"
#include "core/render/Renderer.h"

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

/// Of the upper ones, the one with the most surplus for its size. A branch of the surprising sound
/// alone has much in every part, and any other part adds only size.
NodeId surprisingBranch(const Analysis& clip, const Surprises::Stretch& stretch, const Bands& bands)
{
    const Matrix spectra = bands.sum(clip.components().spectra());
    const Matrix activations = clip.components().activations().rowsIn({0, stretch.data.rows()});
    const Matrix model = product(activations, spectra);
    const auto partsOf = [&](Matrix values) {
        const Matrix ratios = combined(std::move(values), model, [](float value, float whole) {
            return value / (whole + 1e-20F);
        });
        return rowSums(
            transposed(combined(dotProducts(ratios, spectra), activations, std::multiplies())));
    };
    const Matrix surplus = partsOf(stretch.surplus);
    const Matrix size = partsOf(stretch.data);
    const auto meritOf = [&](NodeId node) {
        double gained = 0;
        double taken = 1e-30;
        for (const NodeId leaf : clip.tree.leaves(node)) {
            gained += surplus(leaf, 0);
            taken += size(leaf, 0);
        }
        return gained / std::pow(taken, 0.4);
    };
    NodeId best = clip.tree.node(clip.tree.root()).left;
    for (int clusters = 2; clusters <= mostLikelySources; ++clusters) {
        for (const NodeId node : clip.tree.cutInto(clusters)) {
            best = meritOf(node) > meritOf(best) ? node : best;
        }
    }
    return best;
}

/// frames x bands. It fades in and out, so that the episode's edges make no seam.
Matrix maskOf(const AnalysisPtr& clip, NodeId branch, Index frames, const Bands& bands)
{
    constexpr double fadeSeconds = 0.4;
    std::vector<int> groups(clip->components().count());
    for (const NodeId leaf : clip->tree.leaves(branch)) {
        groups[leaf] = 1;
    }
    const Renderer renderer(clip);
    Matrix masks(2, bands.bins());
    Matrix mask(frames, bands.count());
    for (Index frame = 0; frame < frames; ++frame) {
        renderer.masks(frame, groups, masks);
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
    const auto scaled = [](Matrix values, double factor) {
        return mapped(std::move(values),
                      [=](float value) { return static_cast<float>(value * factor); });
    };
    const auto bands = static_cast<double>(data.columns());
    start.bases = scaled(withUnitSum(std::move(start.bases)), bands);
    start.activations =
        scaled(start.activations, cells / bands / (sumOf(start.activations) + 1e-20));
    const NmfResult result = factorise(scaled(std::move(data), cells / total), start, options);
    const Components normal(result.factors);
    return {scaled(normal.activations(), total / cells), normal.spectra()};
}

Episode episodeIn(FrameRange frames, const Analysis& analysis, const Surprises& surprises,
                  const Progress& progress)
{
    const AnalysisPtr clip = analyse(clipOf(analysis, frames), analysis.settings, progress);
    const Surprises::Stretch stretch = surprises.in(frames);
    const NodeId branch = surprisingBranch(*clip, stretch, surprises.bands());
    Episode episode{frames,
                    combined(maskOf(clip, branch, frames.size(), surprises.bands()), stretch.data,
                             std::multiplies()),
                    {},
                    0};

    constexpr int iterations = 20;
    const int count = analysis.components().count();
    episode.others =
        fitAtOwnScale(excess(stretch.data, episode.sound),
                      {analysis.components().activations().rowsIn(frames),
                       surprises.bands().sum(analysis.components().spectra())},
                      {iterations, Solver::Accelerated, count, analysis.settings.components.fits()})
            .activations;
    for (const NodeId leaf : clip->tree.leaves(branch)) {
        episode.balance +=
            static_cast<float>(clip->components().balances()[leaf] * clip->tree.node(leaf).weight /
                               clip->tree.node(branch).weight);
    }
    return episode;
}

} // namespace stemma
