#include "core/methods/spectral/SparseRows.h"

namespace stemma {

float SparseRows::rowSum(Index row) const
{
    float sum = 0;
    for (const Entry& entry : this->row(row)) {
        sum += entry.value;
    }
    return sum;
}

Matrix SparseRows::times(const Matrix& dense) const
{
    Matrix result(rows(), dense.columns());
    for (Index index = 0; index < rows(); ++index) {
        for (const auto [inner, value] : row(index)) {
            for (Index column = 0; column < dense.columns(); ++column) {
                result(index, column) += value * dense(inner, column);
            }
        }
    }
    return result;
}

Matrix SparseRows::transposeTimes(const Matrix& dense, Index columns) const
{
    Matrix result(columns, dense.columns());
    for (Index index = 0; index < rows(); ++index) {
        for (const auto [outer, value] : row(index)) {
            for (Index column = 0; column < dense.columns(); ++column) {
                result(outer, column) += value * dense(index, column);
            }
        }
    }
    return result;
}

} // namespace stemma
