#pragma once

#include "core/base/Matrix.h"

#include <functional>

// Arithmetic on tables that hold one curve per row: a spectrum or an envelope.
// A row of zeros never gives a value that is not finite.
namespace stemma {

template <typename Function>
Matrix mapped(Matrix rows, Function function)
{
    std::ranges::transform(rows.cells(), rows.cells().begin(), function);
    return rows;
}

template <typename Function>
Matrix combined(Matrix first, const Matrix& second, Function function)
{
    std::ranges::transform(first.cells(), second.cells(), first.cells().begin(), function);
    return first;
}

/// As combined(), but a single row or column of the second is repeated.
template <typename Function>
Matrix withRepeated(Matrix first, const Matrix& second, Function function)
{
    for (Index row = 0; row < first.rows(); ++row) {
        const auto values = first.row(row);
        const auto others = second.row(second.rows() == 1 ? 0 : row);
        if (others.size() == 1) {
            std::ranges::transform(values, values.begin(), std::bind_back(function, others[0]));
        } else {
            std::ranges::transform(values, others, values.begin(), function);
        }
    }
    return first;
}

/// Replaces each value that is lower than its counterpart.
void raiseTo(auto&& values, const auto& others)
{
    std::ranges::transform(values, others, values.begin(),
                           [](auto a, auto b) { return std::max(a, b); });
}

Matrix rowOf(std::span<const float> values);
Matrix columnOf(std::span<const float> values);
Matrix identity(Index size);

Matrix scaled(Matrix rows, float factor);
/// Cell by cell. A single row or column of the second is repeated.
Matrix times(Matrix first, const Matrix& second);
Matrix squareRoots(Matrix rows);
/// Natural logarithms of the values plus a positive floor, relative to that floor.
Matrix logarithms(Matrix rows, float floor);
/// By how much the first exceeds the second, or zero.
Matrix excess(Matrix first, const Matrix& second);
Matrix difference(Matrix first, const Matrix& second);

Matrix withWeightedColumns(Matrix rows, std::span<const float> weights);
Matrix withUnitSum(Matrix rows);
Matrix withUnitPeak(Matrix rows);
Matrix withZeroMean(Matrix rows);
/// Turns non-negative cells into shares of their columns. Where all are zero, they are equal.
void normaliseColumns(Matrix& rows);
/// Each cell as a share of its column, with the rows weighted.
Matrix columnShares(Matrix rows, std::span<const float> weights);

/// The mean of each cell and those within `radius` of it.
Matrix smoothed(const Matrix& rows, Index radius);
/// Moved to later columns; the first value fills the gap.
Matrix delayed(const Matrix& rows, Index columns);
/// The sums between rising edges, given in columns. An edge inside a cell divides it.
Matrix rebinned(const Matrix& rows, std::span<const double> edges);
/// The sums of each `factor` columns.
Matrix coarsened(const Matrix& rows, Index factor);
/// The rows of one, and then those of the other.
Matrix stacked(const Matrix& upper, const Matrix& lower);
/// The columns of each in turn. They have as many rows.
Matrix sideBySide(std::initializer_list<Matrix> tables);
Matrix transposed(const Matrix& matrix);
Matrix product(const Matrix& first, const Matrix& second);
/// The dot product of each row of the first with each row of the second.
Matrix dotProducts(const Matrix& first, const Matrix& second);
Matrix cosines(const Matrix& first, const Matrix& second);
Matrix cosines(Matrix rows);
Matrix correlations(Matrix rows);

double sumOf(const Matrix& rows);
/// One row. Each sum starts from `floor`.
Matrix columnSums(const Matrix& rows, float floor = 0);

/// These return one column.
Matrix rowSums(const Matrix& rows);
Matrix rowMeans(const Matrix& rows);
/// The logarithm of the share of its columns that a row effectively fills, from its entropy.
Matrix logFill(const Matrix& rows);
/// The values that these fractions of each row lie under, one column per fraction.
Matrix quantiles(Matrix rows, std::span<const double> fractions);
/// The columns before which these fractions of each row's sum lie, as fractions of the width.
Matrix massQuantiles(const Matrix& rows, std::span<const double> fractions);

} // namespace stemma
