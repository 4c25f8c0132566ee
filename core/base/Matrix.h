#pragma once

#include "core/base/Range.h"

#include <span>
#include <vector>

namespace stemma {

/// A dense row-major array. It keeps Eigen, which is slow to compile, out of the headers.
template <typename T>
class Table {
public:
    Table() = default;
    Table(Index rows, Index columns, T value = {})
        : m_rows(rows), m_columns(columns), m_cells(rows * columns, value)
    {
    }

    Index rows() const { return m_rows; }
    Index columns() const { return m_columns; }

    Index bytes() const { return m_rows * m_columns * Index{sizeof(T)}; }

    T& operator()(Index row, Index column) { return m_cells[row * m_columns + column]; }
    const T& operator()(Index row, Index column) const { return m_cells[row * m_columns + column]; }

    std::span<T> row(Index row) { return cells().subspan(row * m_columns, m_columns); }
    std::span<const T> row(Index row) const { return cells().subspan(row * m_columns, m_columns); }

    std::span<T> cells() { return m_cells; }
    std::span<const T> cells() const { return m_cells; }

    /// Reads the same cells in rows of another length.
    void reshape(Index columns)
    {
        m_rows = std::ssize(m_cells) / columns;
        m_columns = columns;
    }

    Table rowsIn(Range range) const
    {
        Table part(range.size(), m_columns);
        std::copy_n(m_cells.begin() + range.begin * m_columns, part.m_cells.size(),
                    part.m_cells.begin());
        return part;
    }

    Table rowsAt(std::span<const Index> indices) const
    {
        Table part(std::ssize(indices), m_columns);
        for (Index index = 0; index < part.rows(); ++index) {
            std::ranges::copy(row(indices[index]), part.row(index).begin());
        }
        return part;
    }

    Table columnsIn(Range range) const
    {
        Table part(m_rows, range.size());
        for (Index index = 0; index < m_rows; ++index) {
            std::copy_n(row(index).begin() + range.begin, range.size(), part.row(index).begin());
        }
        return part;
    }

    bool operator==(const Table&) const = default;

private:
    Index m_rows = 0;
    Index m_columns = 0;
    std::vector<T> m_cells;
};

using Matrix = Table<float>;

} // namespace stemma
