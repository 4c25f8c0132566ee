#pragma once

#include "core/document/Document.h"

namespace stemma {

// Edits that work on a shape in the spectrogram, and on nothing else. Each adds a step, which
// followHints() gives its effect. Where nothing has been analysed, they change nothing.

/// What a repair does, and whether it takes all that is in its shape, without listening.
struct Repair {
    Aim aim = Aim::Remove;
    bool isExact = false;
};

/// The sound goes to this source. An unused id makes a new one.
[[nodiscard]] Document withRepair(const Document& document, const Shape& shape, Repair repair,
                                  SourceId id);
/// The sound goes to the muted source of this name, which is made if there is none.
[[nodiscard]] Document withRemoval(const Document& document, const Shape& shape, Repair repair,
                                   const std::string& name);

} // namespace stemma
