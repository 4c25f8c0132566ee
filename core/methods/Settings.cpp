#include "core/methods/Settings.h"

#include <format>

namespace stemma {

FrameGrid ComponentSettings::grid(int rateHz) const
{
    const int window = windowAt(rateHz);
    const int hop = hopSamples.value_or(window / hopsPerWindow);
    // With less overlap, a masked frame is divided by a window near zero, and clicks.
    if (hop > window / 2) {
        throw SettingsError(std::format(
            "the hop ({} samples) can be at most half of the window ({} samples)", hop, window));
    }
    return {rateHz, window, hop};
}

Settings Settings::of(Preset preset)
{
    Settings settings;
    if (preset == Preset::Paper) {
        settings.components.method = Method::Nmf;
        settings.components.windowSeconds = 0.085;
        settings.components.hopsPerWindow = 2;
        settings.components.bandResolution = 0;
        settings.components.count = 60;
        settings.components.countPerFit = componentLimits.highest;
        settings.components.leastCellsToLearnFrom = settings.components.cellsInMemory;
        settings.components.channelCue = false;
        settings.components.start = Start::Uniform;
        settings.components.iterations = 1000;
        settings.components.solver = Solver::Plain;
        // The paper leaves these three open; docs/method.md says how they were chosen.
        settings.tree.mfcc = {.melBands = 40, .floorDb = -40, .firstCoefficient = 1};
        settings.tree.distance = Distance::MfccCosine;
        settings.tree.linkage = Linkage::Average;
        settings.cut.threshold = 0.7;
        settings.maskExponent = 1;
        settings.learnedMasks = false;
    }
    if (preset == Preset::Slides) {
        settings.components.method = Method::Spectral;
        settings.components.points.affinity = Affinity::Neighbours;
        settings.components.points.softMasks = false;
        settings.components.bandResolution = 0;
        settings.components.count = 1;
    }
    return settings;
}

} // namespace stemma
