#pragma once

#include "core/methods/learned/Network.h"

#include <initializer_list>

namespace stemma {

/// Collects a network's input, so that the number of features is written nowhere but in their list.
class FeatureRows {
public:
    void add(std::initializer_list<float> features) { m_cells.insert(m_cells.end(), features); }
    void endRow() { ++m_rows; }

    Matrix table() const
    {
        Matrix table(m_rows, m_rows > 0 ? std::ssize(m_cells) / m_rows : 0);
        std::ranges::copy(m_cells, table.cells().begin());
        return table;
    }

private:
    std::vector<float> m_cells;
    Index m_rows = 0;
};

/// As Network::chances(), but a table without rows need have no columns.
inline std::vector<float> chancesOf(Matrix features, const Network& network)
{
    return features.rows() > 0 ? network.chances(std::move(features)) : std::vector<float>();
}

} // namespace stemma
