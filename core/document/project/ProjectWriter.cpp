#include "core/document/project/Format.h"
#include "core/document/project/LinkageTable.h"
#include "core/document/project/Project.h"
#include "core/document/project/RecordingJson.h"
#include "core/document/project/SegmentArrays.h"
#include "core/document/project/SettingsJson.h"
#include "core/io/files/Archive.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Npy.h"

namespace stemma {
namespace {

namespace fs = std::filesystem;

Json toJson(const Layer& layer)
{
    const Area& area = layer.region->area;
    const Analysis& analysis = *layer.region->analysis;
    return {{"start", area.samples.begin},
            {"end", area.samples.end},
            {"low_hz", area.lowHz},
            {"high_hz", area.highHz},
            {"channels", area.channels},
            {"excerpt_start", layer.region->offset},
            {"excerpt_end", layer.region->offset + analysis.recording().length()},
            {"settings", stemma::toJson(analysis.settings)},
            {"divergence", analysis.decomposition->divergence},
            {"balances", analysis.components().balances()},
            {"clusters", layer.clusters},
            {"cut_height", layer.cutHeight}};
}

Json toJson(const Source& source)
{
    const SourceStyle& style = source.style;
    return {{"id", source.id},
            {"name", style.name},
            {"gain_db", style.gainDb},
            {"muted", style.muted},
            {"colour", style.colour ? Json(*style.colour) : Json()},
            {"pinned", source.pinned},
            {"only_hinted", source.onlyHinted},
            {"components", source.components}};
}

} // namespace

void saveProject(const Document& document, const fs::path& path)
{
    requireReplaceable(path, document.recording()->path(), true);
    Archive archive;
    Json regions = Json::array();
    for (const Layer& layer : document.layers()) {
        const Components& components = layer.region->analysis->components();
        archive[arrayName(regions.size(), "spectra")] = toNpy(components.spectra());
        archive[arrayName(regions.size(), "activations")] = toNpy(components.activations());
        archive[arrayName(regions.size(), "linkage")] = toNpy(linkageOf(layer.tree()));
        Json region = toJson(layer);
        if (const Segments* segments = components.segments()) {
            saveSegments(*segments, regions.size(), region, archive);
        }
        regions.push_back(region);
    }
    Json sources = Json::array();
    for (const Source& source : document.sources()) {
        sources.push_back(toJson(source));
    }
    Json hints = Json::array();
    for (const Hint& hint : document.hints()) {
        hints.push_back({{"source", hint.source},
                         {"start", hint.samples.begin},
                         {"end", hint.samples.end},
                         {"low_hz", hint.lowHz},
                         {"high_hz", hint.highHz},
                         {"kind", hintKindNames.at(static_cast<std::size_t>(hint.kind))}});
    }
    const Json manifest{{"format", formatName},
                        {"version", formatVersion},
                        {"recording", toJson(*document.recording(), path)},
                        {"regions", regions},
                        {"sources", sources},
                        {"hints", hints}};
    // A path that is not UTF-8 cannot be kept, and the recording is then asked for on opening.
    archive[manifestName] = textOf(manifest, 1);
    writeArchive(archive, path);
}

} // namespace stemma
