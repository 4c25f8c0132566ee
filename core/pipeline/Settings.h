#pragma once

#include "core/nmf/Nmf.h"
#include "core/stft/FrameGrid.h"
#include "core/tree/Linkage.h"
#include "core/tree/Mfcc.h"

#include <optional>

namespace stemma {

enum class Preset {
    Default,
    Paper ///< Murai et al., as published.
};

enum class Distance { MfccCosine, MfccSquared };

/// The range of a setting, declared once for the window and the command line.
struct Limits {
    int lowest;
    int highest;
};

constexpr Limits componentLimits{1, 1000};
constexpr Limits iterationLimits{1, 100'000};
constexpr Limits windowLimits{16, 1 << 18};
constexpr Limits hopLimits{1, windowLimits.highest / 2};
constexpr Limits seedLimits{0, 2'147'483'647};
constexpr Limits melBandLimits{mfccCount + 1, 256};
constexpr Limits melFloorDbLimits{-200, -10};

/// How a recording becomes components.
struct ComponentSettings {
    double windowSeconds = 0.0445;
    int hopsPerWindow = 4;
    std::optional<int> windowSamples; ///< Overrides windowSeconds.
    std::optional<int> hopSamples;    ///< Overrides hopsPerWindow.
    float compression = 0.8F;         ///< Magnitudes are raised to this before the fit.
    int count = 60;
    int iterations = 30;
    Solver solver = Solver::Accelerated;
    int seed = 0;
    /// A spectrogram with more cells is never held whole: the bases are learned from this many.
    Index cellsInMemory = Index{1} << 24;

    /// Throws SettingsError if the hop does not suit the window.
    FrameGrid grid(int rateHz) const;

    bool operator==(const ComponentSettings&) const = default;
};

/// How components become a tree.
struct TreeSettings {
    MfccSettings mfcc;
    Distance distance = Distance::MfccSquared;
    Linkage linkage = Linkage::WeightedWard;

    bool operator==(const TreeSettings&) const = default;
};

/// Where the tree is cut at first: at the threshold if there is one, or else by count.
struct CutSettings {
    int sources = 2;
    std::optional<double> threshold; ///< A fraction of the tallest merge.

    bool operator==(const CutSettings&) const = default;
};

/// A value-initialised Settings is the default preset.
struct Settings {
    ComponentSettings components;
    TreeSettings tree;
    CutSettings cut;
    /// Masks are shares of the sources' magnitudes raised to this; 2 gives a Wiener filter.
    float maskExponent = 1.5F;

    static Settings of(Preset preset);

    bool operator==(const Settings&) const = default;
};

} // namespace stemma
