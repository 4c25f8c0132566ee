#pragma once

#include "core/base/Matrix.h"

#include <Eigen/Core>

namespace stemma {

template <typename T>
using RowMajorMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Eigen's view of a table's own cells. For source files only, so that headers stay light.
template <typename T>
Eigen::Map<RowMajorMatrix<T>> view(Table<T>& table)
{
    return {table.cells().data(), table.rows(), table.columns()};
}

template <typename T>
Eigen::Map<const RowMajorMatrix<T>> view(const Table<T>& table)
{
    return {table.cells().data(), table.rows(), table.columns()};
}

} // namespace stemma
