#pragma once

#include "core/document/Document.h"

// What carries over from one document to the next.
namespace stemma {

/// For each cluster, the id of the earlier source that it shares most weight with, or 0.
/// An id goes to one cluster only, so a source that splits lives on in its larger part.
std::vector<SourceId> inheritIds(const std::vector<std::vector<int>>& clusters,
                                 const std::vector<Source>& earlier, const Document& document);

/// For each of a new region's components, the pinned source of the document that holds most of
/// its sound, or 0 if most of it is in none. A kept sound's own components go to its source.
std::vector<SourceId> inheritPins(const Region& region, const Document& document,
                                  std::span<const KeptSound> kept);

} // namespace stemma
