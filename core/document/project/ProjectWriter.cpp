#include "core/document/project/Format.h"
#include "core/document/project/LinkageTable.h"
#include "core/document/project/Project.h"
#include "core/io/files/Archive.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Npy.h"
#include "core/methods/SettingTable.h"
#include "core/methods/pointing/PointedDecomposition.h"

#include <ranges>

namespace stemma {
namespace {

Json toJson(const Settings& settings)
{
    Json json;
    for (const Setting& setting : settingTable()) {
        Json& saved = json[setting.key];
        if (const Setting::Value value = setting.field.get(settings)) {
            const auto whole = static_cast<Index>(*value);
            saved = setting.field.kind == Setting::Kind::Choice
                        ? Json(setting.choices.at(whole).name)
                    : setting.field.kind == Setting::Kind::Flag   ? Json(whole != 0)
                    : setting.field.kind == Setting::Kind::Number ? Json(*value)
                                                                  : Json(whole);
        }
    }
    return json;
}

namespace fs = std::filesystem;

void addArrays(const Region& region, StepId id, bool isRefitted, Archive& archive)
{
    const Decomposition& decomposition = *region.analysis->decomposition;
    Archive arrays = decomposition.arrays();
    arrays["spectra"] = toNpy(decomposition.components.spectra());
    arrays["activations"] = toNpy(decomposition.components.activations());
    for (const auto& [number, scene] : std::views::enumerate(decomposition.scenes())) {
        arrays[sceneArray(number, "spectra")] = toNpy(scene.components.spectra());
        arrays[sceneArray(number, "activations")] = toNpy(scene.components.activations());
    }
    for (auto& [name, bytes] : arrays) {
        archive[arrayName(id, isRefitted, name)] = std::move(bytes);
    }
}

Json toJson(std::span<const Scene> scenes)
{
    Json json = Json::array();
    for (const Scene& scene : scenes) {
        json.push_back({{"first_frame", scene.frames.begin},
                        {"end_frame", scene.frames.end},
                        {"layers", scene.layers},
                        {"leaves", scene.leaves}});
    }
    return json;
}

Json searchOf(const Step& step)
{
    if (!step.search) {
        return {};
    }
    const Area& within = step.search->within;
    return {{"start", within.samples.begin},
            {"end", within.samples.end},
            {"low_hz", within.lowHz},
            {"high_hz", within.highHz},
            {"channels", within.channels},
            {"aim", aimNames.at(std::to_underlying(step.search->aim))},
            {"amount", step.found().amount()},
            {"displaced", step.search->displaced}};
}

Json saveStep(const Step& step, const fs::path& project, Archive& archive)
{
    const Region& region = *step.analysed;
    const Decomposition& decomposition = *region.analysis->decomposition;
    addArrays(region, step.id, false, archive);
    if (step.correction.refitted) {
        addArrays(*step.correction.refitted, step.id, true, archive);
    }
    archive[arrayName(step.id, false, "linkage")] = toNpy(linkageOf(region.tree()));
    Json sounds = Json::array();
    for (const SavedSound& sound : region.sounds) {
        addSound(sound, soundFolder(step.id, sounds.size()), archive);
        sounds.push_back(sound.name);
    }
    Json stems = Json::array();
    for (const RecordingPtr& stem : step.settings().components.stems) {
        stems.emplace_back(placeOf(stem->path(), project))["fingerprint"] = stem->fingerprint();
    }
    Json leaves = Json::array();
    for (const Leaf& leaf : step.leaves) {
        leaves.push_back({leaf.source, leaf.isPinned ? 1 : 0, leaf.hinted, leaf.origin});
    }
    Json hints = Json::array();
    for (const Hint& hint : step.correction.hints) {
        hints.push_back({{"source", hint.source},
                         {"start", hint.samples.begin},
                         {"end", hint.samples.end},
                         {"low_hz", hint.lowHz},
                         {"high_hz", hint.highHz},
                         {"kind", hintKindNames.at(static_cast<std::size_t>(hint.kind))}});
    }
    return {
        {"id", step.id},
        {"on", step.isOn},
        {"beside", step.isBeside},
        {"takes_only", step.intake.isOnly},
        {"intake", step.intake.sources},
        {"start", region.area.samples.begin},
        {"end", region.area.samples.end},
        {"low_hz", region.area.lowHz},
        {"high_hz", region.area.highHz},
        {"channels", region.area.channels},
        {"excerpt_start", region.offset},
        {"excerpt_end", region.offset + decomposition.recording->length()},
        {"heard", region.heard},
        {"settings", toJson(step.settings())},
        {"sounds", sounds},
        {"stems", stems},
        {"search", searchOf(step)},
        {"weights", decomposition.weightIds()},
        {"divergence", decomposition.divergence},
        {"balances", decomposition.components.balances()},
        {"scenes", toJson(decomposition.scenes())},
        {"hinted_scenes", toJson(step.correction.refitted
                                     ? step.correction.refitted->analysis->decomposition->scenes()
                                     : std::span<const Scene>())},
        {"clusters", step.clusters},
        {"cut_height", step.cutHeight},
        {"leaves", leaves},
        {"hints", hints},
        {"hints_on", step.correction.isOn},
        {"hints_followed", step.correction.isFollowed},
        {"refitted", step.correction.refitted != nullptr}};
}

Json toJson(const Source& source)
{
    const SourceStyle& style = source.style;
    Json localGains = Json::array();
    for (const auto& [samples, channels, gainDb] : style.localGains) {
        localGains.push_back({{"start", samples.begin},
                              {"end", samples.end},
                              {"channels", channels},
                              {"gain_db", gainDb}});
    }
    return {{"id", source.id},         {"name", style.name},
            {"gain_db", style.gainDb}, {"local_gains", localGains},
            {"muted", style.muted},    {"colour", style.colour ? Json(*style.colour) : Json()},
            {"pinned", source.pinned}};
}

} // namespace

void saveProject(const Document& document, const fs::path& path)
{
    requireReplaceable(path, document.recording()->path(), true);
    Archive archive;
    Json steps = Json::array();
    for (const Step& step : document.steps()) {
        steps.push_back(saveStep(step, path, archive));
    }
    Json sources = Json::array();
    for (const auto& [id, source] : document.knownSources()) {
        sources.push_back(toJson(source));
    }
    const Json manifest{{"format", formatName},
                        {"version", formatVersion},
                        {"recording", toJson(*document.recording(), path)},
                        {"steps", steps},
                        {"sources", sources}};
    // A path that is not UTF-8 cannot be kept, and the recording is then asked for on opening.
    archive[manifestName] = textOf(manifest, 1);
    writeArchive(archive, path);
}

} // namespace stemma
