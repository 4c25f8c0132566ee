#pragma once

#include "core/document/Document.h"
#include "core/output/scores/Evaluation.h"

namespace stemma {

/// How a document's sources do against the true ones. An estimate is a position in sources().
/// With more sources than references, each joins the reference that it holds most of.
std::vector<SourceScore> scoreSources(const Document& document,
                                      const std::vector<RecordingPtr>& references,
                                      const Progress& progress = {});

/// The most that regrouping can do: every component is given to the reference that holds most of
/// its sound, in the source whose id is that reference's position plus one.
Document bestGrouping(const Document& document, const std::vector<RecordingPtr>& references,
                      const Progress& progress = {});

} // namespace stemma
