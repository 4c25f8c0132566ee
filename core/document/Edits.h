#pragma once

#include "core/document/Document.h"

// Edits that are made of a document's own.
namespace stemma {

/// Splits a source where the tree first parts its components, without moving the cut. The heavier
/// part keeps its id. A source that spans regions gives up its last region's part instead.
[[nodiscard]] Document split(const Document& document, SourceId id);

/// Puts the sources' components into the first that has a name, or else the first. Leaves the
/// rest alone.
[[nodiscard]] Document merge(const Document& document, const std::set<SourceId>& ids);

/// Trims an area where it only grazes a region, in time or in frequency, so that a selection which
/// is a little too wide does not replace its neighbour.
Area besideRegions(const Document& document, Area area);

/// Whether a region over this area would replace one that has pinned sources and reaches beyond it.
bool losesPins(const Document& document, const Area& area);

/// The lowest node of a layer that holds all of these components of it.
NodeId commonBranch(const Layer& layer, std::span<const int> components);

/// The highest node over a component that lies wholly in the component's source.
NodeId branchOwning(const Document& document, int component);

} // namespace stemma
