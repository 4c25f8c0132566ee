#include "core/refine/Inheritance.h"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// A frame that stands for `weight` frames.
struct Moment {
    Index frame;
    double weight;
};

/// Frames drawn so that every component has the same share of them, however briefly it sounds.
std::vector<Moment> momentsIn(const Components& components, FrameRange frames)
{
    std::vector<double> densities;
    for (const Index frame : frames.indices()) {
        const auto row = components.activations().row(frame);
        densities.push_back(std::transform_reduce(row.begin(), row.end(),
                                                  components.weights().begin(), 1e-30, std::plus(),
                                                  std::divides()));
    }
    const double spacing =
        std::reduce(densities.begin(), densities.end()) / std::max(300, 4 * components.count());
    std::vector<Moment> moments;
    double passed = spacing / 2;
    for (const auto [number, density] : std::views::enumerate(densities)) {
        passed += std::min(density, spacing);
        if (passed >= spacing) {
            passed -= spacing;
            moments.push_back({frames.begin + number, std::max(spacing / density, 1.0)});
        }
    }
    return moments;
}

using Masks = std::map<SourceId, std::vector<float>>;

/// Shares out, as a step does, what it takes of the sources' masks at one moment.
void applyTo(Masks& masks, const Step& step, double sample, const FrameGrid& grid)
{
    const Grouping grouping(step);
    const Decomposition& decomposition = step.decomposition();
    Matrix own(std::ssize(grouping.sources), decomposition.grid.bins());
    decomposition.masks(step.region()->frameAt(sample), grouping.groupOfLeaf, own);
    const Range band = Range{std::llround(step.area().lowHz / grid.binWidthHz()),
                             std::llround(step.area().highHz / grid.binWidthHz()) + 1}
                           .intersection({0, grid.bins()});
    std::vector<float> taken(grid.bins());
    for (auto& [id, mask] : masks) {
        for (Index bin = band.begin; bin < band.end && step.intake.takes(id); ++bin) {
            taken[bin] += std::exchange(mask[bin], 0);
        }
    }
    for (const auto [group, id] : std::views::enumerate(grouping.sources)) {
        std::vector<float>& mask = masks.try_emplace(id, grid.bins()).first->second;
        for (Index bin = band.begin; bin < band.end; ++bin) {
            mask[bin] += taken[bin] *
                         own(group, std::min(bin * decomposition.grid.fftSize() / grid.fftSize(),
                                             own.columns() - 1));
        }
    }
}

} // namespace

std::vector<std::map<SourceId, double>> sharesIn(const Stack& stack, const Region& region)
{
    const Decomposition& decomposition = *region.analysis->decomposition;
    const FrameGrid& grid = decomposition.grid;
    std::vector<std::map<SourceId, double>> shares(decomposition.components.count());
    Stack met = stack;
    std::erase_if(met, [&](const Step* step) { return !step->area().overlaps(region.area); });
    if (met.empty()) {
        return shares;
    }
    for (const auto [frame, weight] :
         momentsIn(decomposition.components, region.framesOf(region.area.samples))) {
        const double sample =
            static_cast<double>(region.offset) + grid.centreSeconds(frame) * grid.rateHz();
        Masks masks{{restId, std::vector(grid.bins(), 1.0F)}};
        for (const Step* step : met) {
            if (step->area().samples.widened(grid.windowSamples()).contains(std::llround(sample))) {
                applyTo(masks, *step, sample, grid);
            }
        }
        for (const auto& [id, mask] : masks) {
            for (auto&& [each, sum] :
                 std::views::zip(shares, decomposition.sumsUnder(frame, mask, 0))) {
                each[id] += weight * sum;
            }
        }
    }
    return shares;
}

SourceId largestIn(const std::map<SourceId, double>& shares)
{
    return shares.empty() ? restId : std::ranges::max_element(shares, {}, [](const auto& share) {
                                         return share.second;
                                     })->first;
}

} // namespace stemma
