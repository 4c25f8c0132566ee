#pragma once

#include "core/output/survey/Catalogue.h"

#include <map>

namespace stemma {

/// For each hour in which anything was recorded, by the recorders' clocks, a number of finds.
using HourlyCounts = std::map<std::chrono::local_time<std::chrono::hours>, Index>;

/// Recordings that do not say when they were made are left out.
HourlyCounts hourlyCountsOf(const Catalogue& catalogue,
                            const std::function<bool(const Find&)>& counts);

} // namespace stemma
