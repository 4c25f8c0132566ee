#include "core/dsp/Bands.h"

#include <numeric>

namespace stemma {

Bands::Bands(Index bins, int resolution)
{
    while (m_edges.back() < bins) {
        const Index width = 1 + (resolution > 0 ? m_edges.back() / resolution : 0);
        m_edges.push_back(std::min(m_edges.back() + width, bins));
    }
}

void Bands::sum(std::span<const float> perBin, std::span<float> perBand) const
{
    for (Index band = 0; band < count(); ++band) {
        const auto values = perBin.subspan(m_edges[band], binsOf(band).size());
        perBand[band] = std::accumulate(values.begin(), values.end(), 0.0F);
    }
}

void Bands::spread(std::span<const float> perBand, std::span<float> perBin) const
{
    for (Index band = 0; band < count(); ++band) {
        const Index width = binsOf(band).size();
        std::fill_n(&perBin[m_edges[band]], width, perBand[band] / static_cast<float>(width));
    }
}

Matrix Bands::sum(const Matrix& perBin) const
{
    Matrix perBand(perBin.rows(), count());
    for (Index row = 0; row < perBin.rows(); ++row) {
        sum(perBin.row(row), perBand.row(row));
    }
    return perBand;
}

Matrix Bands::spread(const Matrix& perBand) const
{
    Matrix perBin(perBand.rows(), bins());
    for (Index row = 0; row < perBand.rows(); ++row) {
        spread(perBand.row(row), perBin.row(row));
    }
    return perBin;
}

} // namespace stemma
