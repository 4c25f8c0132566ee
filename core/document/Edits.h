#pragma once

#include "core/document/Document.h"

// Edits that are made of a document's own.
namespace stemma {

/// Pins some of a source's components to a new source, which sounds as that one does and which
/// later steps treat alike. Its id is the document's freeId().
[[nodiscard]] Document splitOff(const Document& document, SourceId id,
                                std::span<const int> components);

/// Those of a source's components that are no search's, and that no search displaces.
std::vector<int> plainComponentsOf(const Document& document, const Source& source);

/// Splits a source where the tree first parts its components, without moving the cut. The heavier
/// part keeps its id. A source that spans steps gives up its last step's part instead.
[[nodiscard]] Document split(const Document& document, SourceId id);

/// Puts the sources' components into the first that has a name, or else the first. Leaves the
/// rest alone.
[[nodiscard]] Document merge(const Document& document, const std::set<SourceId>& ids);

/// It replaces the source's local gains wherever it meets them in the same channels, so one of 0 dB
/// erases them.
[[nodiscard]] Document withLocalGain(const Document& document, SourceId id, const LocalGain& gain);

/// The lowest node of a step that holds all of these components of it.
NodeId commonBranch(const Step& step, std::span<const int> components);

/// The highest node over a component that lies wholly in the component's source.
NodeId branchOwning(const Document& document, int component);

} // namespace stemma
