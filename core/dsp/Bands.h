#pragma once

#include "core/base/Matrix.h"

#include <span>
#include <vector>

namespace stemma {

/// Runs of neighbouring bins that widen with frequency. Sounds differ little between high bins,
/// so a few hundred bands separate as well as thousands of bins, at any sample rate.
class Bands {
public:
    /// A band is one bin wider for every `resolution` bins below it; 0 leaves every bin alone.
    Bands(Index bins, int resolution);

    Index count() const { return std::ssize(m_edges) - 1; }
    Index bins() const { return m_edges.back(); }
    Range binsOf(Index band) const { return {m_edges[band], m_edges[band + 1]}; }
    /// The bin is held to those that there are.
    Index bandOf(Index bin) const
    {
        return std::upper_bound(m_edges.begin() + 1, m_edges.end() - 1, bin) - m_edges.begin() - 1;
    }

    /// Writes each band's sum.
    void sum(std::span<const float> perBin, std::span<float> perBand) const;
    /// Shares each band's value evenly among its bins.
    void spread(std::span<const float> perBand, std::span<float> perBin) const;

    /// The same, for each row.
    Matrix sum(const Matrix& perBin) const;
    Matrix spread(const Matrix& perBand) const;

private:
    std::vector<Index> m_edges{0};
};

} // namespace stemma
