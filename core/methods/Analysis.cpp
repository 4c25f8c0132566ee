#include "core/methods/Analysis.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/Affinities.h"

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
    const Progress arranging = progress.part(0.9, 1);
    if (earlier && earlier->decomposition->recording == recording &&
        giveSameComponents(earlier->settings, settings)) {
        return arrange(earlier->decomposition, settings, arranging, earlier->affinities);
    }
    return arrange(methodOf(settings).decompose(recording, settings, progress.part(0, 0.9)),
                   settings, arranging);
}

AnalysisPtr arrange(const DecompositionPtr& decomposition, const Settings& settings,
                    const Progress& progress, Matrix affinities)
{
    const Components& components = decomposition->components;
    if (affinities.rows() == 0) {
        affinities = decomposition->affinities(progress);
    }
    const bool keepsFamilies = settings.tree.distance == Distance::Learned;
    Tree tree(components.weights(),
              mergesOf(distancesOf(*decomposition, affinities, settings.tree),
                       decomposition->saliences(), settings.tree.linkage,
                       keepsFamilies ? decomposition->families() : std::span<const int>(),
                       decomposition->grafts()));
    const int likelySources = decomposition->likelySources(affinities);
    return std::make_shared<const Analysis>(
        Analysis{settings, decomposition, std::move(tree), std::move(affinities), likelySources});
}

} // namespace stemma
