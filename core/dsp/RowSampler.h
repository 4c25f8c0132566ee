#pragma once

#include "core/dsp/Viewport.h"

#include <span>
#include <vector>

namespace stemma {

/// Takes a spectrum to a picture's rows. A row that covers several bins gets the strongest, so that
/// a thin partial stays visible; one that lies between two is interpolated.
class RowSampler {
public:
    RowSampler(const Viewport& viewport, Index bins);

    template <typename In, typename Out>
    void sample(std::span<In> spectrum, std::span<Out> rows) const
    {
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            const auto [first, end, fraction] = m_rows[row];
            const float value =
                end > first
                    ? static_cast<float>(*std::max_element(&spectrum[first], spectrum.data() + end))
                    : static_cast<float>(spectrum[first]) * (1 - fraction) +
                          static_cast<float>(spectrum[first + 1]) * fraction;
            rows[row] = static_cast<Out>(value);
        }
    }

private:
    struct Row {
        int first;
        int end; ///< Equal to first if the row is interpolated.
        float fraction;
    };

    std::vector<Row> m_rows;
};

} // namespace stemma
