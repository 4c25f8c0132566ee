#include "core/dsp/Rows.h"

#include "core/dsp/EigenView.h"
#include "core/dsp/Products.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <functional>
#include <numeric>

namespace stemma {
namespace {

constexpr float tiny = 1e-18F;

template <typename Size>
Matrix dividedBy(Matrix rows, Size size)
{
    for (auto row : view(rows).rowwise()) {
        row *= 1 / (size(row) + tiny);
    }
    return rows;
}

Matrix withUnitLength(Matrix rows)
{
    // Values this far under the rest change no cosine, and their products would be denormal.
    return mapped(dividedBy(std::move(rows), [](const auto& row) { return row.norm(); }),
                  [](float value) { return std::abs(value) < 1e-12F ? 0 : value; });
}

/// Element n is the sum of the first n values.
void accumulate(std::span<const float> values, std::vector<double>& sums)
{
    sums.resize(values.size() + 1);
    std::inclusive_scan(values.begin(), values.end(), sums.begin() + 1, std::plus(), 0.0);
}

} // namespace

Matrix rowOf(std::span<const float> values)
{
    Matrix row(1, std::ssize(values));
    std::ranges::copy(values, row.cells().begin());
    return row;
}

Matrix columnOf(std::span<const float> values)
{
    return transposed(rowOf(values));
}

Matrix identity(Index size)
{
    Matrix square(size, size);
    view(square).setIdentity();
    return square;
}

Matrix scaled(Matrix rows, float factor)
{
    view(rows) *= factor;
    return rows;
}

Matrix times(Matrix first, const Matrix& second)
{
    return withRepeated(std::move(first), second, std::multiplies());
}

Matrix squareRoots(Matrix rows)
{
    view(rows) = view(rows).cwiseSqrt();
    return rows;
}

Matrix logarithms(Matrix rows, float floor)
{
    view(rows) /= floor;
    takeLogarithm(rows.cells(), 1);
    return rows;
}

Matrix excess(Matrix first, const Matrix& second)
{
    view(first) = (view(first) - view(second)).cwiseMax(0.0F);
    return first;
}

Matrix difference(Matrix first, const Matrix& second)
{
    return combined(std::move(first), second, std::minus());
}

Matrix withWeightedColumns(Matrix rows, std::span<const float> weights)
{
    for (Index row = 0; row < rows.rows(); ++row) {
        std::ranges::transform(rows.row(row), weights, rows.row(row).begin(), std::multiplies());
    }
    return rows;
}

Matrix withUnitSum(Matrix rows)
{
    return dividedBy(std::move(rows), [](const auto& row) { return row.sum(); });
}

Matrix withUnitPeak(Matrix rows)
{
    return dividedBy(std::move(rows), [](const auto& row) { return row.maxCoeff(); });
}

Matrix withZeroMean(Matrix rows)
{
    for (auto row : view(rows).rowwise()) {
        row.array() -= row.mean();
    }
    return rows;
}

void normaliseColumns(Matrix& rows)
{
    constexpr float least = 1e-30F;
    const Matrix totals = columnSums(rows, least * static_cast<float>(rows.rows()));
    for (Index row = 0; row < rows.rows(); ++row) {
        std::ranges::transform(rows.row(row), totals.cells(), rows.row(row).begin(),
                               [](float cell, float total) { return (cell + least) / total; });
    }
}

Matrix columnShares(Matrix rows, std::span<const float> weights)
{
    Eigen::RowVectorXf totals = Eigen::RowVectorXf::Zero(rows.columns());
    for (Index row = 0; row < rows.rows(); ++row) {
        view(rows).row(row) *= weights[row];
        totals += view(rows).row(row);
    }
    // Who owns a column with next to nothing in it is a matter of chance.
    totals.array() += 1e-3F * totals.maxCoeff() + tiny;
    view(rows).array().rowwise() /= totals.array();
    return rows;
}

Matrix smoothed(const Matrix& rows, Index radius)
{
    Matrix result(rows.rows(), rows.columns());
    std::vector<double> sums;
    for (Index row = 0; row < rows.rows(); ++row) {
        accumulate(rows.row(row), sums);
        for (Index column = 0; column < rows.columns(); ++column) {
            const Range near =
                Range{column - radius, column + radius + 1}.intersection({0, rows.columns()});
            result(row, column) = static_cast<float>(sums[near.end] - sums[near.begin]) /
                                  static_cast<float>(near.size());
        }
    }
    return result;
}

Matrix delayed(const Matrix& rows, Index columns)
{
    Matrix result(rows.rows(), rows.columns());
    const Index kept = std::max<Index>(rows.columns() - columns, 0);
    for (Index row = 0; row < rows.rows(); ++row) {
        std::ranges::fill(result.row(row), rows(row, 0));
        std::ranges::copy(rows.row(row).first(kept), result.row(row).last(kept).begin());
    }
    return result;
}

Matrix rebinned(const Matrix& rows, std::span<const double> edges)
{
    Matrix result(rows.rows(), std::ssize(edges) - 1);
    std::vector<double> sums;
    for (Index row = 0; row < rows.rows(); ++row) {
        accumulate(rows.row(row), sums);
        const auto sumBefore = [&](double edge) {
            const double inside = std::clamp(edge, 0.0, static_cast<double>(rows.columns()));
            const Index cell = std::min(static_cast<Index>(inside), rows.columns() - 1);
            return sums[cell] + (inside - static_cast<double>(cell)) * rows(row, cell);
        };
        double before = sumBefore(edges[0]);
        for (Index column = 0; column < result.columns(); ++column) {
            const double through = sumBefore(edges[column + 1]);
            result(row, column) = std::max(static_cast<float>(through - before), 0.0F);
            before = through;
        }
    }
    return result;
}

Matrix coarsened(const Matrix& rows, Index factor)
{
    const Range columns{0, rows.columns()};
    Matrix result(rows.rows(), columns.chunkCount(factor));
    for (Index row = 0; row < rows.rows(); ++row) {
        for (Index column = 0; column < result.columns(); ++column) {
            const Range part = columns.chunk(column, factor);
            result(row, column) = view(rows).row(row).segment(part.begin, part.size()).sum();
        }
    }
    return result;
}

Matrix sideBySide(std::initializer_list<Matrix> tables)
{
    Matrix all(tables.begin()->rows(),
               std::ranges::fold_left(tables, Index{0}, [](Index columns, const Matrix& table) {
                   return columns + table.columns();
               }));
    auto next = all.cells().begin();
    for (Index row = 0; row < all.rows(); ++row) {
        for (const Matrix& table : tables) {
            next = std::ranges::copy(table.row(row), next).out;
        }
    }
    return all;
}

Matrix transposed(const Matrix& matrix)
{
    Matrix result(matrix.columns(), matrix.rows());
    view(result) = view(matrix).transpose();
    return result;
}

Matrix product(const Matrix& first, const Matrix& second)
{
    Matrix result(first.rows(), second.columns());
    addProduct(result.cells(), first, second);
    return result;
}

Matrix dotProducts(const Matrix& first, const Matrix& second)
{
    return product(first, transposed(second));
}

Matrix cosines(const Matrix& first, const Matrix& second)
{
    return dotProducts(withUnitLength(first), withUnitLength(second));
}

Matrix cosines(Matrix rows)
{
    const Matrix unit = withUnitLength(std::move(rows));
    return dotProducts(unit, unit);
}

Matrix correlations(Matrix rows)
{
    return cosines(withZeroMean(std::move(rows)));
}

Matrix stacked(const Matrix& upper, const Matrix& lower)
{
    Matrix both(upper.rows() + lower.rows(), lower.columns());
    std::ranges::copy(lower.cells(), std::ranges::copy(upper.cells(), both.cells().begin()).out);
    return both;
}

double sumOf(const Matrix& rows)
{
    return std::reduce(rows.cells().begin(), rows.cells().end(), 0.0);
}

Matrix columnSums(const Matrix& rows, float floor)
{
    Matrix sums(1, rows.columns(), floor);
    for (Index row = 0; row < rows.rows(); ++row) {
        addScaled(sums.cells(), rows.row(row), 1);
    }
    return sums;
}

Matrix rowSums(const Matrix& rows)
{
    return coarsened(rows, rows.columns());
}

Matrix rowMeans(const Matrix& rows)
{
    Matrix means = rowSums(rows);
    view(means) /= static_cast<float>(rows.columns());
    return means;
}

Matrix logFill(const Matrix& rows)
{
    const Matrix shares = withUnitSum(rows);
    Matrix logs = shares;
    takeLogarithm(logs.cells(), tiny);
    const float logOfAll = std::log(static_cast<float>(rows.columns()));
    return mapped(rowSums(combined(std::move(logs), shares, std::multiplies())),
                  [logOfAll](float negativeEntropy) { return -negativeEntropy - logOfAll; });
}

Matrix quantiles(Matrix rows, std::span<const double> fractions)
{
    Matrix result(rows.rows(), std::ssize(fractions));
    for (Index row = 0; row < rows.rows(); ++row) {
        const auto values = rows.row(row);
        for (Index column = 0; column < result.columns(); ++column) {
            const auto rank =
                static_cast<Index>(fractions[column] * static_cast<double>(rows.columns() - 1));
            std::ranges::nth_element(values, values.begin() + rank);
            result(row, column) = values[rank];
        }
    }
    return result;
}

Matrix massQuantiles(const Matrix& rows, std::span<const double> fractions)
{
    Matrix result(rows.rows(), std::ssize(fractions));
    std::vector<double> sums;
    for (Index row = 0; row < rows.rows(); ++row) {
        accumulate(rows.row(row), sums);
        for (Index column = 0; column < result.columns(); ++column) {
            const auto reached = std::ranges::lower_bound(sums, fractions[column] * sums.back());
            result(row, column) =
                static_cast<float>(reached - sums.begin()) / static_cast<float>(rows.columns());
        }
    }
    return result;
}

} // namespace stemma
