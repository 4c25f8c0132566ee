#include "core/project/SettingsJson.h"

#include <fmt/core.h>

namespace stemma {
namespace {

/// Every saved setting, once for both directions.
template <typename Visitor>
void visit(Settings& settings, Visitor& visitor)
{
    ComponentSettings& components = settings.components;
    // NMF's settings name no method.
    if (visitor.has("method", components.method != Method::Nmf)) {
        PointSettings& points = components.points;
        visitor.choice("method", components.method, {"nmf", "spectral"});
        visitor.choice("affinity", points.affinity, {"learned", "neighbours"});
        visitor.choice("soft_masks", points.softMasks, {false, true});
        visitor.choice("continuity", points.continuity, {false, true});
        visitor.choice("common_fate", points.commonFate, {false, true});
        visitor.choice("harmonicity", points.harmonicity, {false, true});
        visitor.choice("timbre", points.timbre, {false, true});
    }
    visitor.number("window_seconds", components.windowSeconds, 0, 100);
    visitor.number("hops_per_window", components.hopsPerWindow, 2, windowLimits.lowest);
    visitor.number("window", components.windowSamples, windowLimits.lowest, windowLimits.highest);
    visitor.number("hop", components.hopSamples, hopLimits.lowest, hopLimits.highest);
    visitor.number("compression", components.compression, 0.1, 4);
    visitor.number("band_resolution", components.bandResolution, bandResolutionLimits.lowest,
                   bandResolutionLimits.highest);
    visitor.number("components", components.count, componentLimits.lowest, componentLimits.highest);
    visitor.number("components_per_fit", components.countPerFit, componentLimits.lowest,
                   componentLimits.highest);
    visitor.choice("channel_cue", components.channelCue, {false, true});
    visitor.number("iterations", components.iterations, iterationLimits.lowest,
                   iterationLimits.highest);
    visitor.choice("solver", components.solver, {"plain", "accelerated"});
    visitor.choice("start", components.start, {"uniform", "sparse"});
    visitor.number("seed", components.seed, seedLimits.lowest, seedLimits.highest);
    TreeSettings& tree = settings.tree;
    visitor.number("mel_bands", tree.mfcc.melBands, melBandLimits.lowest, melBandLimits.highest);
    visitor.number("mel_floor", tree.mfcc.floorDb, melFloorDbLimits.lowest,
                   melFloorDbLimits.highest);
    visitor.number("first_coefficient", tree.mfcc.firstCoefficient, 0, 1);
    visitor.choice("distance", tree.distance, {"learned", "mfcc", "activation"});
    visitor.choice("linkage", tree.linkage, {"ward", "average", "complete"});
    visitor.number("sources", settings.cut.sources, componentLimits.lowest,
                   componentLimits.highest);
    visitor.number("threshold", settings.cut.threshold, 0, 1);
    visitor.number("mask_exponent", settings.maskExponent, 0.1, 8);
    visitor.choice("learned_masks", settings.learnedMasks, {false, true});
    visitor.choice("rare_sounds", settings.findsRareSounds, {false, true});
    visitor.number("least_cells", components.leastCellsToLearnFrom, 1, 1e12);
}

struct Writer {
    Json& json;

    static bool has(const char* /*name*/, bool wanted) { return wanted; }

    template <typename Number>
    void number(const char* name, Number value, double /*lowest*/, double /*highest*/)
    {
        json[name] = value;
    }

    template <typename Number>
    void number(const char* name, std::optional<Number> value, double /*lowest*/,
                double /*highest*/)
    {
        json[name] = value ? Json(*value) : Json();
    }

    template <typename Enum>
    void choice(const char* name, Enum value, const std::vector<Json>& choices)
    {
        json[name] = choices.at(static_cast<std::size_t>(value));
    }
};

struct Reader {
    const Json& json;

    bool has(const char* name, bool /*wanted*/) const { return json.contains(name); }

    template <typename Number>
    void number(const char* name, Number& value, double lowest, double highest)
    {
        value = static_cast<Number>(field(json, name, lowest, highest));
    }

    template <typename Number>
    void number(const char* name, std::optional<Number>& value, double lowest, double highest)
    {
        value.reset();
        if (!field<Json>(json, name).is_null()) {
            number(name, value.emplace(), lowest, highest);
        }
    }

    template <typename Enum>
    void choice(const char* name, Enum& value, const std::vector<Json>& choices)
    {
        const auto found = std::ranges::find(choices, field<Json>(json, name));
        if (found == choices.end()) {
            throw std::invalid_argument(std::string("\"") + name + "\" is none of " +
                                        Json(choices).dump());
        }
        value = static_cast<Enum>(found - choices.begin());
    }
};

} // namespace

void require(bool holds, const char* otherwise)
{
    if (!holds) {
        throw std::invalid_argument(otherwise);
    }
}

void requireFormat(const Json& manifest, const char* name, int newestVersion,
                   const std::filesystem::path& path)
{
    require(field<std::string>(manifest, "format") == name, "it is of another format");
    if (const int version = field(manifest, "version", 1, 1'000'000); version > newestVersion) {
        throw FileError(
            path, fmt::format("was saved by a newer Stemma, in format {}. This one reads up to {}",
                              version, newestVersion));
    }
}

bool isShallow(int depth, Json::parse_event_t /*event*/, const Json& /*value*/)
{
    return depth < 16;
}

Json parseShallow(std::istream& text)
{
    try {
        return Json::parse(text, isShallow);
    } catch (const Json::exception& error) {
        const std::string cause = error.what();
        throw std::invalid_argument("its JSON cannot be parsed:" + cause.substr(cause.find(' ')));
    }
}

Hint::Kind hintKindFrom(const Json& json)
{
    Hint::Kind kind{};
    Reader{json}.choice("kind", kind,
                        std::vector<Json>(hintKindNames.begin(), hintKindNames.end()));
    return kind;
}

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
