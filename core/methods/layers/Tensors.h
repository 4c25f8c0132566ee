#pragma once

#include "core/base/Matrix.h"

#include <optional>
#include <string>
#include <string_view>

namespace stemma::hearing {

/// A built-in tensor, with its last index as the columns. A layer's weights are inputs x outputs.
/// The names of the network of talkers start with "talkers.". Throws std::out_of_range if there is
/// none of that name.
const Matrix& tensor(std::string_view name);

/// The second is repeated until it is as long as the first.
Matrix plus(Matrix sum, const Matrix& repeated);
/// Reads the input in rows as long as the layer takes, and adds its outputs to `sum` if given.
Matrix dense(const std::string& name, Matrix input, std::optional<Matrix> sum = {});

} // namespace stemma::hearing
