#include "core/methods/layers/Cells.h"

#include "core/dsp/FrameGrid.h"

#include <cmath>

namespace stemma {

CellGrid::CellGrid(int rate)
    : rateHz(rate),
      windowSamples(4 * FrameGrid::fastSize(std::max(4, static_cast<int>(rate * 512L / 48000))))
{
}

Range CellGrid::binsOf(Index band)
{
    static const auto edges = [] {
        std::array<Index, bands + 1> all{};
        double sum = 0;
        for (Index edge = 1; edge < bands; ++edge) {
            sum += std::pow(1.0337, std::max<Index>(edge - 88, 0));
            all.at(edge) = std::lrint(sum);
        }
        all.back() = 1024;
        return all;
    }();
    return {edges.at(band), edges.at(band + 1)};
}

double CellGrid::centreHz(Index band) const
{
    return static_cast<double>(binsOf(band).begin + binsOf(band).end - 1) / 2 * rateHz /
           windowSamples;
}

double CellGrid::bandAt(double hz) const
{
    Index band = 0;
    for (; band + 1 < bands && binsOf(band + 1).begin < windowSamples / 2; ++band) {
        if (hz < centreHz(band + 1)) {
            return static_cast<double>(band) +
                   (hz - centreHz(band)) / (centreHz(band + 1) - centreHz(band));
        }
    }
    return static_cast<double>(band);
}

} // namespace stemma
