#pragma once

#include "core/document/Step.h"

#include <map>

namespace stemma {

/// For each of a region's components, how much of its sound each source has in a stack of steps.
/// The rest has what no step takes.
std::vector<std::map<SourceId, double>> sharesIn(const Stack& stack, const Region& region);

/// The source that has most.
SourceId largestIn(const std::map<SourceId, double>& shares);

} // namespace stemma
