#include "core/pipeline/Analysis.h"

#include "core/cues/Rows.h"
#include "core/learned/Affinities.h"
#include "core/learned/SourceCount.h"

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

} // namespace

AnalysisPtr analyse(const RecordingPtr& recording, const Settings& settings,
                    const Progress& progress, const AnalysisPtr& earlier)
{
    constexpr double decomposingShare = 0.9;
    const bool reusable = earlier && earlier->decomposition->recording == recording &&
                          earlier->settings.components == settings.components;
    const auto decomposition =
        reusable ? earlier->decomposition
                 : std::make_shared<const Decomposition>(decompose(
                       recording, settings.components, progress.part(0, decomposingShare)));
    const Components& components = decomposition->components;
    Matrix affinities = reusable && earlier->affinities.rows() > 0
                            ? earlier->affinities
                            : learnedAffinities(outlinesOf(components, decomposition->grid),
                                                progress.part(decomposingShare, 1));
    const std::vector<double> saliences = saliencesOf(components, decomposition->grid);
    Tree tree(components.weights(), mergesOf(distancesOf(*decomposition, affinities, settings.tree),
                                             saliences, settings.tree.linkage));
    const int likelySources = likelySourceCount(affinities, saliences);
    return std::make_shared<const Analysis>(
        Analysis{settings, decomposition, std::move(tree), std::move(affinities), likelySources});
}

} // namespace stemma
