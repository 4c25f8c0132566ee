#include "core/document/project/SettingsJson.h"

namespace stemma {
namespace {

using Names = std::span<const char* const>;

struct Bounds {
    Bounds(double low, double high) : lowest(low), highest(high) {}
    Bounds(Limits limits) : Bounds(limits.lowest, limits.highest) {}

    double lowest;
    double highest;
};

/// Every saved setting, once for both directions.
template <typename Visitor>
void visit(Settings& settings, Visitor& visitor)
{
    ComponentSettings& components = settings.components;
    visitor.number("window_seconds", components.windowSeconds, {0, 100});
    visitor.number("hops_per_window", components.hopsPerWindow, {2, windowLimits.lowest});
    visitor.number("window", components.windowSamples, windowLimits);
    visitor.number("hop", components.hopSamples, hopLimits);
    visitor.number("band_resolution", components.bandResolution, bandResolutionLimits);
    visitor.number("components", components.count, componentLimits);
    visitor.number("components_per_fit", components.countPerFit, componentLimits);
    visitor.flag("channel_cue", components.channelCue);
    visitor.number("iterations", components.iterations, iterationLimits);
    visitor.choice("solver", components.solver, solverNames);
    visitor.choice("start", components.start, startNames);
    visitor.number("seed", components.seed, seedLimits);
    visitor.number("least_cells", components.leastCellsToLearnFrom, {1, 1e12});

    // NMF has no use for these.
    if (visitor.has("method", components.method != Method::Nmf)) {
        PointSettings& points = components.points;
        visitor.choice("method", components.method, methodNames);
        visitor.choice("affinity", points.affinity, affinityNames);
        visitor.flag("soft_masks", points.softMasks);
        visitor.flag("continuity", points.continuity);
        visitor.flag("common_fate", points.commonFate);
        visitor.flag("harmonicity", points.harmonicity);
        visitor.flag("timbre", points.timbre);
    }

    TreeSettings& tree = settings.tree;
    visitor.number("mel_bands", tree.mfcc.melBands, melBandLimits);
    visitor.number("mel_floor", tree.mfcc.floorDb, melFloorDbLimits);
    visitor.number("first_coefficient", tree.mfcc.firstCoefficient, firstCoefficientLimits);
    visitor.choice("distance", tree.distance, distanceNames);
    visitor.choice("linkage", tree.linkage, linkageNames);

    visitor.number("sources", settings.cut.sources, componentLimits);
    visitor.number("threshold", settings.cut.threshold, {0, 1});
    visitor.number("mask_exponent", settings.maskExponent, {0.1, 8});
    visitor.flag("learned_masks", settings.learnedMasks);
    visitor.flag("rare_sounds", settings.findsRareSounds);
}

struct Writer {
    Json& json;

    static bool has(const char* /*name*/, bool wanted) { return wanted; }
    template <typename Number>
    void number(const char* name, Number value, Bounds /*bounds*/)
    {
        json[name] = value;
    }
    template <typename Number>
    void number(const char* name, std::optional<Number> value, Bounds /*bounds*/)
    {
        json[name] = value ? Json(*value) : Json();
    }
    template <typename Enum>
    void choice(const char* name, Enum value, Names names)
    {
        json[name] = names[static_cast<std::size_t>(value)];
    }
    void flag(const char* name, bool value) { json[name] = value; }
};

struct Reader {
    const Json& json;

    bool has(const char* name, bool /*wanted*/) const { return json.contains(name); }
    template <typename Number>
    void number(const char* name, Number& value, Bounds bounds)
    {
        value = static_cast<Number>(field(json, name, bounds.lowest, bounds.highest));
    }
    template <typename Number>
    void number(const char* name, std::optional<Number>& value, Bounds bounds)
    {
        if (!field<Json>(json, name).is_null()) {
            number(name, value.emplace(), bounds);
        }
    }
    template <typename Enum>
    void choice(const char* name, Enum& value, Names names)
    {
        value = static_cast<Enum>(stemma::choice(json, name, names));
    }
    void flag(const char* name, bool& value) { value = field<bool>(json, name); }
};

} // namespace

Json toJson(const Settings& settings)
{
    Json json;
    Settings visited = settings;
    Writer writer{json};
    visit(visited, writer);
    return json;
}

Settings settingsFrom(const Json& json)
{
    Settings settings;
    Reader reader{json};
    visit(settings, reader);
    return settings;
}

} // namespace stemma
