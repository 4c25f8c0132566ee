#pragma once

#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"
#include "core/methods/learned/LearnedMasks.h"
#include "core/methods/nmf/Nmf.h"
#include "core/methods/points/PointSettings.h"
#include "core/methods/tree/Linkage.h"
#include "core/methods/tree/Mfcc.h"

#include <optional>

namespace stemma {

enum class Preset {
    Default,
    Paper, ///< Murai et al., as published.
    Slides ///< Vinyes, as published.
};

/// What the components are. addMethod() gives further values.
enum class Method {
    Nmf,      ///< Spectra with activations.
    Spectral, ///< Segments: sets of points of the spectrogram, from spectral clustering.
    Layers    ///< As Nmf, inside the voice, background and other sounds that a network hears.
};

enum class Distance {
    Learned,    ///< One minus the learned chance that two components share a source.
    MfccCosine, ///< Of their spectra (Murai et al., eq. 6).
    Activation  ///< One minus the cosine of their activations.
};

struct Limits {
    int lowest;
    int highest;
};

constexpr Limits componentLimits{1, 1000};
constexpr Limits windowLimits{16, 1 << 18};

/// How a recording becomes components. The spectral method takes its timbre feature from an NMF
/// with these settings and the default count.
struct ComponentSettings {
    Method method = Method::Layers;
    PointSettings points;
    double windowSeconds = 0.0665;
    int hopsPerWindow = 3;
    std::optional<int> windowSamples; ///< Overrides windowSeconds.
    std::optional<int> hopSamples;    ///< Overrides hopsPerWindow.
    int bandResolution = 96;          ///< See Bands; 0 fits every bin by itself.
    /// The spectral method may give fewer, but always gives one for each cluster.
    int count = 120;
    /// The components come from independent fits of about this many each, whose errors average out.
    int countPerFit = 40;
    /// Whether the left and the right are fitted side by side, so that a component has one place.
    bool channelCue = true;
    int iterations = 50;
    Solver solver = Solver::Accelerated;
    Start start = Start::Sparse;
    int seed = 0;
    /// Whether the layers of a long recording are fitted scene by scene.
    bool findsScenes = true;
    /// The bases of a long recording are learned from an eighth of its spectrogram, but from at
    /// least this many cells and at most that many.
    Index leastCellsToLearnFrom = Index{1} << 21;
    Index cellsInMemory = Index{1} << 24;
    /// What another separator made of the recording, in its shape. If there are any, they take the
    /// place of the method, and each is taken apart by NMF.
    std::vector<RecordingPtr> stems{};

    bool usesNmf() const
    {
        return method == Method::Nmf || method == Method::Layers ||
               (points.affinity == Affinity::Learned && points.timbre);
    }
    int fits() const { return std::max(1, (count + countPerFit / 2) / countPerFit); }
    int windowAt(int rateHz) const
    {
        return windowSamples.value_or(FrameGrid::windowNear(windowSeconds, rateHz));
    }
    /// Throws SettingsError if the hop does not suit the window.
    FrameGrid grid(int rateHz) const;

    bool operator==(const ComponentSettings&) const = default;
};

/// How components become a tree.
struct TreeSettings {
    MfccSettings mfcc;
    Distance distance = Distance::Learned;
    Linkage linkage = Linkage::WeightedWard;

    bool operator==(const TreeSettings&) const = default;
};

/// Where the tree is cut at first: at the threshold if there is one, or else by count.
struct CutSettings {
    std::optional<int> sources;      ///< Analysis::likelySources if empty.
    std::optional<double> threshold; ///< A fraction of the tallest merge.

    bool operator==(const CutSettings&) const = default;
};

/// A value-initialised Settings is the default preset. SettingTable.cpp gives the ranges.
struct Settings {
    ComponentSettings components;
    TreeSettings tree;
    CutSettings cut;
    /// NMF's masks are shares of the sources' magnitudes raised to this; 2 gives a Wiener filter.
    float maskExponent = usualMaskExponent;
    /// Whether a network corrects those shares where they are in doubt.
    bool learnedMasks = true;

    static Settings of(Preset preset);

    bool operator==(const Settings&) const = default;
};

} // namespace stemma
