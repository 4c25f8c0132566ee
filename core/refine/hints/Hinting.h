#pragma once

#include "core/document/Document.h"

#include <map>

namespace stemma {

/// What a document's hints make of one of its regions.
struct Correction {
    RegionPtr before;
    RegionPtr after;
    /// The leaves that go to each source.
    std::map<SourceId, std::vector<int>> moves;
};

/// The slow part. It starts from the factors as they were before any hint, so the result depends on
/// the hints and not on their history. Runs on all threads. Throws Cancelled.
Correction correctionOf(const Document& document, const Layer& layer,
                        const Progress& progress = {});

/// Does nothing if the region has gone meanwhile, and moves nothing that has been pinned meanwhile.
[[nodiscard]] Document withCorrection(const Document& document, const Correction& correction);

} // namespace stemma
