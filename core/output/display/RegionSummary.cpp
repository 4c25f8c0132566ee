#include "core/output/display/RegionSummary.h"

#include "core/base/Parallel.h"
#include "core/dsp/RowSampler.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/pointing/PointedDecomposition.h"
#include "core/output/display/LeafOrder.h"

#include <numeric>

namespace stemma {
namespace {

/// Shares out the energy of some samples of the recording by the components' part in the model's
/// power there.
void shareEnergy(const Region& region, SampleRange samples, Index moment, Table<double>& energy)
{
    const Analysis& analysis = *region.analysis;
    const Components& components = analysis.components();
    if (dynamic_cast<const PointedDecomposition*>(analysis.decomposition.get()) != nullptr) {
        const FrameRange frames = region.framesOf(samples);
        const auto roots = components.activations().cells().subspan(frames.begin, frames.size());
        energy(0, moment) = dot(roots, roots) * static_cast<double>(samples.size()) /
                            static_cast<double>(frames.size() * analysis.grid().hopSamples());
        return;
    }
    std::vector<float> activations(components.count());
    for (const Index frame : region.framesOf(samples).indices()) {
        addScaled(activations, components.activations().row(frame), 1);
    }
    std::vector<float> weighting(components.bins());
    for (int component = 0; component < components.count(); ++component) {
        addScaled(weighting, components.spectra().row(component), activations[component]);
    }

    std::vector<double> power(components.count());
    for (int component = 0; component < components.count(); ++component) {
        power[component] = activations[component] *
                           std::transform_reduce(weighting.begin(), weighting.end(),
                                                 components.spectra().row(component).begin(), 0.0);
    }
    const double total = std::accumulate(power.begin(), power.end(), 1e-300);
    const double measured =
        analysis.recording().overview().over(samples.shifted(-region.offset)).energy;
    for (int component = 0; component < components.count(); ++component) {
        energy(component, moment) = measured * power[component] / total;
    }
}

/// As the spectra look under the tree.
Distances spectrumDistances(const Analysis& analysis)
{
    const Components& components = analysis.components();
    Viewport coarse;
    coarse.axis.topHz = analysis.grid().rateHz() / 2.0;
    coarse.rows = 64;
    const RowSampler sampler(coarse, components.bins());
    Table<double> looks(components.count(), coarse.rows);
    for (int component = 0; component < components.count(); ++component) {
        sampler.sample(components.spectra().row(component), looks.row(component));
    }
    std::ranges::for_each(looks.cells(), [](double& value) { value = std::sqrt(value); });
    return cosineDistances(looks);
}

} // namespace

RegionSummary RegionSummary::of(const Region& region)
{
    const SampleRange samples = region.area.samples;
    RegionSummary summary{Table<double>(region.tree().leafCount(), moments),
                          {},
                          optimalLeafOrder(region.tree(), spectrumDistances(*region.analysis))};
    parallelFor(moments, [&](Index moment) {
        shareEnergy(region,
                    {samples.begin + samples.size() * moment / moments,
                     samples.begin + samples.size() * (moment + 1) / moments},
                    moment, summary.energyOverTime);
    });
    for (Index component = 0; component < summary.energyOverTime.rows(); ++component) {
        const auto row = summary.energyOverTime.row(component);
        summary.energy.push_back(std::accumulate(row.begin(), row.end(), 0.0));
    }
    return summary;
}

} // namespace stemma
