#pragma once

#include "core/base/Matrix.h"

// Products of small matrices, on the widest vectors that the CPU has. Eigen's are fixed at compile
// time, to the narrowest.
namespace stemma {

/// sums += left * right, where only these columns of the left and rows of the right count.
/// `sums` has the left's rows and the right's columns.
void addProduct(std::span<float> sums, const Matrix& left, const Matrix& right,
                std::span<const int> terms);

/// With all terms.
void addProduct(std::span<float> sums, const Matrix& left, const Matrix& right);

} // namespace stemma
