#pragma once

#include "core/output/export/Export.h"
#include "core/output/scores/Ceilings.h"
#include "core/refine/hints/Hinting.h"

#include <cmath>
#include <limits>

// What tests do to a document to hear and judge its sources.
namespace stemma::test {

inline AudioBlock stemOf(const Document& document, SourceId id, SampleRange range)
{
    return renderSources(document, {gainsOfOnly(document, {id})}, range).front();
}

inline ExportResult saveStems(const Document& document, const ExportOptions& options,
                              const Progress& progress = {})
{
    return exportOutputs(document, stemOutputs(document), options, progress);
}

/// The gain in SI-SDR of the true sound that is separated worst. NaN if any gain is.
inline double worstImprovementDb(const Document& document, const std::vector<RecordingPtr>& sounds)
{
    double worst = std::numeric_limits<double>::infinity();
    for (const SourceScore& score : scoreSources(document, sounds)) {
        if (std::isnan(score.improvement.siSdr) || score.improvement.siSdr < worst) {
            worst = score.improvement.siSdr;
        }
    }
    return worst;
}

/// With these hints in place of any others, and followed.
inline Document corrected(const Document& document, const Hints& hints)
{
    const Document plain = withoutHints(document, [](const Hint&) { return true; });
    return followHints(std::ranges::fold_left(hints, plain, withHint));
}

} // namespace stemma::test
