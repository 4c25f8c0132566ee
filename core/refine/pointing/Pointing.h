#pragma once

#include "core/document/Document.h"

// Edits that ask for a sound to be found. Each shows at once, and followHints() gives it its
// effect.
namespace stemma {

/// The analysis whose components help a search of an area: the lowest that holds all of it, or else
/// the lowest that has any, or null.
const Step* hostOf(const Stack& stack, const Area& area);
/// The highest step that is on and looks for a source's sound in any of an area, or null. A repair
/// does not look.
const Step* searchFor(const Document& document, SourceId id, const Area& area);

/// Adds a step that looks for a source's sound inside an area, by these examples and by any hints
/// that it is given later. An unused id makes a new source. It covers as much of the area as its
/// host does, and is not added if there is none.
[[nodiscard]] Document withSearch(const Document& document, SourceId id, const Area& area,
                                  const std::vector<SavedSound>& sounds = {});
/// Gives each sound a search in each part of the area that has been analysed, and the source of its
/// name. Those that share a name are forms of one. They replace the examples of any search for that
/// source in the same area.
[[nodiscard]] Document withSounds(const Document& document, const std::vector<SavedSound>& sounds,
                                  const Area& area);

/// Makes a search take more, or with a negative amount less. It needs no further work.
[[nodiscard]] Document withAmount(const Document& document, StepId id, float amount);

} // namespace stemma
