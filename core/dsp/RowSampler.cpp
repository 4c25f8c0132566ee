#include "core/dsp/RowSampler.h"

namespace stemma {

RowSampler::RowSampler(const Viewport& viewport, Index bins)
{
    const auto last = static_cast<double>(bins - 1);
    const auto binAt = [&](double row) {
        return std::clamp(viewport.hzAt(row) / viewport.axis.topHz * last, 0.0, last);
    };
    for (int row = 0; row < viewport.rows; ++row) {
        const double low = binAt(row + 1);
        const double high = binAt(row);
        if (high - low >= 1) {
            m_rows.push_back({static_cast<int>(std::ceil(low)), static_cast<int>(high) + 1, 0});
        } else {
            const double centre = binAt(row + 0.5);
            const auto first = static_cast<int>(std::min(centre, last - 1));
            m_rows.push_back({first, first, static_cast<float>(centre - first)});
        }
    }
}

} // namespace stemma
