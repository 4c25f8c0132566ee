#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// A symmetric table with a zero diagonal.
using Distances = Table<double>;

/// One minus the cosine between each two rows (Murai et al., eq. 6). A zero row is 1 from others.
Distances cosineDistances(const Table<double>& features);

} // namespace stemma
