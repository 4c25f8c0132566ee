#pragma once

#include "core/base/Matrix.h"

#include <string_view>

namespace stemma::hearing {

/// One of the network's built-in tensors, with its last index as the columns. A layer's weights are
/// inputs x outputs. Throws std::out_of_range if there is none of that name.
const Matrix& tensor(std::string_view name);

} // namespace stemma::hearing
