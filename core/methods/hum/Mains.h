#pragma once

#include "core/io/audio/Recording.h"

#include <optional>

namespace stemma::hum {

/// 50 or 60, if steady tones at the lowest multiples of that stand out in a good part of a
/// recording. It looks at only a little of a long one.
std::optional<double> mainsHzIn(const Recording& recording);

} // namespace stemma::hum
