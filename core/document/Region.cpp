#include "core/document/Region.h"

#include "core/dsp/Rows.h"

#include <cmath>
#include <numbers>
#include <ranges>

namespace stemma {

SampleRange Region::reach() const
{
    const Index fade = analysis->grid().windowSamples() / 2;
    return SampleRange{area.samples.begin - fade, area.samples.end + fade}.intersection(
        {offset, offset + analysis->recording().length()});
}

float Region::fadeAt(Index sample) const
{
    const Index outside = std::max(area.samples.begin - sample, sample + 1 - area.samples.end);
    if (outside <= 0) {
        return 1;
    }
    const double way = 2 * static_cast<double>(outside) / analysis->grid().windowSamples();
    return static_cast<float>(0.5 + 0.5 * std::cos(std::numbers::pi * std::min(way, 1.0)));
}

RegionPtr Region::with(const DecompositionPtr& decomposition) const
{
    Analysis other = *analysis;
    other.decomposition = decomposition;
    other.tree = Tree(decomposition->components.weights(), tree().merges());
    return std::make_shared<const Region>(
        Region{area, offset, std::make_shared<const Analysis>(std::move(other))});
}

std::vector<double> Region::measureAround() const
{
    const Matrix& activations = analysis->components().activations();
    const FrameRange inside = framesOf(area.samples.widened(analysis->grid().windowSamples()));
    std::vector<double> weights = analysis->components().weights();
    std::ranges::for_each(weights, [](double& weight) { weight *= 1e-6; });
    for (const FrameRange around :
         {Range{0, inside.begin}, Range{inside.end, activations.rows()}}) {
        for (const Index frame : around.indices()) {
            std::ranges::transform(weights, activations.row(frame), weights.begin(), std::plus());
        }
    }
    return weights;
}

std::vector<Index> Region::findOnsets() const
{
    if (analysis->decomposition->layers().empty()) {
        return {};
    }
    const Matrix& activations = analysis->components().activations();
    const std::vector<Index> frames = framesOf(area.samples).indices();
    std::vector<float> peaks(activations.columns());
    std::ranges::for_each(frames, [&](Index frame) { raiseTo(peaks, activations.row(frame)); });
    std::vector<Index> first(peaks.size(), area.samples.begin);
    for (const Index frame : frames | std::views::reverse) {
        const Index sample = offset + analysis->grid().samplesUnder({frame, frame + 1}).end;
        for (Index component = 0; component < activations.columns(); ++component) {
            first[component] =
                activations(frame, component) > 0.3F * peaks[component] ? sample : first[component];
        }
    }
    return first;
}

} // namespace stemma
