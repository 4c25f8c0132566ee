#pragma once

#include "core/refine/Separate.h"

namespace stemma {

/// Gives a separation's components to sources, cuts its tree, and splices it in as a step.
[[nodiscard]] Document place(const Document& document, const Separation& separation,
                             const Intake& intake);

} // namespace stemma
