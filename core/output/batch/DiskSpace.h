#pragma once

#include "core/output/batch/Batch.h"

namespace stemma {

/// Throws FileError if the output folder's disk is too small for the inputs that have no result
/// yet. It goes by their headers, and expects two sources where the count is not set, and events
/// in a tenth of the time.
void requireDiskSpace(const Batch& batch, const std::vector<BatchInput>& inputs);

} // namespace stemma
