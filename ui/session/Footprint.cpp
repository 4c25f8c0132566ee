#include "ui/session/Footprint.h"

#include "core/output/display/RegionSummary.h"

namespace stemma {

Index Footprint::add(const Document& document)
{
    m_seen.insert(document.recording().get());
    auto bytes = static_cast<Index>(2 * sizeof(Source) * document.knownSources().size());
    for (const Step& step : document.steps()) {
        bytes += static_cast<Index>(2 * sizeof(Leaf) * step.leaves.size() +
                                    sizeof(Hint) * step.correction.hints.size());
        bytes += add(step.analysed.get()) + add(step.correction.refitted.get());
    }
    return bytes;
}

Index Footprint::add(const Region* region)
{
    if (!isNew(region)) {
        return 0;
    }
    // The session keeps a summary of each.
    Index bytes = Index{sizeof(double)} * RegionSummary::moments * region->tree().leafCount();
    for (const Analysis* analysis : {region->analysis.get(), region->common.get()}) {
        if (isNew(analysis) && isNew(analysis->decomposition.get())) {
            bytes += analysis->affinities.bytes() + analysis->decomposition->bytes();
        }
    }
    // What an excerpt has spilled to a temporary file counts too, or the disk would fill instead.
    const Recording& excerpt = region->analysis->recording();
    return bytes +
           (isNew(&excerpt) ? Index{sizeof(float)} * excerpt.length() * excerpt.channels() : 0);
}

} // namespace stemma
