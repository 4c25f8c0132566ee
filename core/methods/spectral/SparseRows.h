#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// A matrix that is mostly zeros, built row by row.
class SparseRows {
public:
    struct Entry {
        int column;
        float value;
    };

    SparseRows() = default;
    /// With no entries.
    explicit SparseRows(Index rows) : m_starts(rows + 1) {}

    Index rows() const { return std::ssize(m_starts) - 1; }
    std::span<const Entry> row(Index row) const
    {
        return {m_entries.data() + m_starts[row], m_entries.data() + m_starts[row + 1]};
    }
    float rowSum(Index row) const;

    void startRow() { m_starts.push_back(m_starts.back()); }
    /// To the row that was started last.
    void add(Index column, float value)
    {
        m_entries.push_back({static_cast<int>(column), value});
        ++m_starts.back();
    }

    Matrix times(const Matrix& dense) const;
    /// The transpose, given the number of columns, times a dense matrix.
    Matrix transposeTimes(const Matrix& dense, Index columns) const;

private:
    std::vector<Index> m_starts{0};
    std::vector<Entry> m_entries;
};

} // namespace stemma
