#include "core/methods/Analysis.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/points/Segmentation.h"

namespace stemma {
namespace {

Distances distancesOf(const Decomposition& decomposition, const Matrix& affinities,
                      const TreeSettings& settings)
{
    const Components& components = decomposition.components;
    if (settings.distance == Distance::Learned) {
        return distancesFrom(affinities);
    }
    if (settings.distance == Distance::Activation) {
        return distancesFrom(cosines(outlinesOf(components, decomposition.grid).envelopes));
    }
    return cosineDistances(
        mfccs(components.spectra(), decomposition.grid.binWidthHz(), settings.mfcc));
}

Decomposition decompositionOf(const RecordingPtr& recording, const Settings& settings,
                              const Progress& progress)
{
    return settings.components.method == Method::Spectral
               ? segment(recording, settings.components, settings.cut.sources, progress)
               : decompose(recording, settings.components, progress);
}

} // namespace

AnalysisPtr analyse(const RecordingPtr& recording, const Settings& settings,
                    const Progress& progress, const AnalysisPtr& earlier)
{
    const double decomposingShare = settings.components.method == Method::Spectral ? 1 : 0.9;
    const Progress arranging = progress.part(decomposingShare, 1);
    if (earlier && earlier->decomposition->recording == recording &&
        earlier->settings.givesSameComponents(settings)) {
        return arrange(earlier->decomposition, settings, arranging, earlier->affinities);
    }
    return arrange(std::make_shared<const Decomposition>(
                       decompositionOf(recording, settings, progress.part(0, decomposingShare))),
                   settings, arranging);
}

AnalysisPtr arrange(const std::shared_ptr<const Decomposition>& decomposition,
                    const Settings& settings, const Progress& progress, Matrix affinities)
{
    const Components& components = decomposition->components;
    const Segments* segments = components.segments();
    if (affinities.rows() == 0) {
        affinities = affinitiesOf(*decomposition, progress);
    }
    const std::vector<double> saliences = saliencesOf(components, decomposition->grid);
    const bool keepsClusters = segments != nullptr && settings.tree.distance == Distance::Learned;
    Tree tree(components.weights(),
              mergesOf(distancesOf(*decomposition, affinities, settings.tree), saliences,
                       settings.tree.linkage,
                       keepsClusters ? segments->clusters : std::span<const int>()));
    const int likelySources =
        segments != nullptr ? segments->likelyClusters : likelySourceCount(affinities, saliences);
    return std::make_shared<const Analysis>(
        Analysis{settings, decomposition, std::move(tree), std::move(affinities), likelySources});
}

Matrix affinitiesOf(const Decomposition& decomposition, const Progress& progress)
{
    const Components& components = decomposition.components;
    if (components.segments() != nullptr) {
        return components.segments()->affinities;
    }
    // In any few excerpts of a long recording, some sounds coincide by chance.
    const Index draws = outlineDraws(components, decomposition.grid);
    Matrix mean(components.count(), components.count());
    for (Index draw = 0; draw < draws; ++draw) {
        addScaled(mean.cells(),
                  learnedAffinities(outlinesOf(components, decomposition.grid, draw),
                                    progress.step(draw, draws))
                      .cells(),
                  1 / static_cast<float>(draws));
    }
    return mean;
}

} // namespace stemma
