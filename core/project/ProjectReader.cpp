#include "core/files/Archive.h"
#include "core/files/Npy.h"
#include "core/project/Format.h"
#include "core/project/LinkageTable.h"
#include "core/project/Project.h"
#include "core/project/RecordingJson.h"
#include "core/project/SegmentArrays.h"
#include "core/project/SettingsJson.h"

#include <cmath>
#include <format>
#include <numeric>

namespace stemma {
namespace {

namespace fs = std::filesystem;

Components componentsFrom(Factors factors, std::vector<float> balances,
                          std::shared_ptr<const Segments> segments)
{
    const auto isSane = [](float value) { return value >= 0 && value < 1e15F; };
    require(std::ranges::all_of(factors.activations.cells(), isSane) &&
                std::ranges::all_of(factors.bases.cells(), isSane) &&
                std::ranges::all_of(balances, isSane),
            "a factor is negative or absurd");
    for (Index component = 0; component < factors.bases.rows(); ++component) {
        const auto spectrum = factors.bases.row(component);
        require(std::abs(std::accumulate(spectrum.begin(), spectrum.end(), 0.0) - 1) < 0.01,
                "a spectrum does not sum to 1");
    }
    return Components(std::move(factors), std::move(balances), std::move(segments));
}

Layer layerFrom(const Json& json, const Archive& archive, std::size_t number,
                const RecordingPtr& recording, const Progress& progress)
{
    const Area area{{field<Index>(json, "start", 0, recording->length()),
                     field<Index>(json, "end", 0, recording->length())},
                    field<double>(json, "low_hz"),
                    field<double>(json, "high_hz"),
                    field<std::vector<int>>(json, "channels")};
    require(area == area.within(*recording), "a region lies outside the recording");
    const Settings settings = settingsFrom(field<Json>(json, "settings"));
    const FrameGrid grid = settings.components.grid(recording->rateHz());
    const Excerpt excerpt = excerptOf(recording, area, progress);
    const auto balances = field<std::vector<float>>(json, "balances");
    const auto count = static_cast<int>(balances.size());
    // The arrays have to hold them all, so the archive's size is the only limit.
    require(count >= 1, "a region has no components");
    const Index frames = grid.framesOver({0, excerpt.recording->length()}).size();
    const auto segments = segmentsFrom(json, archive, number,
                                       {grid.bins(), settings.components.bandResolution}, frames);
    require((segments != nullptr) == (settings.components.method == Method::Spectral),
            "a region's components are not of its method");
    require(!segments || segments->clusters.size() == balances.size(),
            "the segments are not as many as the components");

    const auto array = [&](const char* name) -> const std::string& {
        return fileIn(archive, arrayName(number, name));
    };
    const auto decomposition = std::make_shared<const Decomposition>(
        Decomposition{excerpt.recording, grid,
                      componentsFrom({fromNpy<float>(array("activations"), frames, count),
                                      fromNpy<float>(array("spectra"), count, grid.bins())},
                                     balances, segments),
                      field<double>(json, "divergence")});
    const auto analysis = std::make_shared<const Analysis>(
        Analysis{settings, decomposition,
                 treeFrom(fromNpy<double>(array("linkage"), count - 1, 4),
                          decomposition->components.weights())});
    return {std::make_shared<const Region>(Region{area, excerpt.offset, analysis}), 0,
            field(json, "clusters", 1, count), field(json, "cut_height", 0.0, 1.0)};
}

Source sourceFrom(const Json& json)
{
    Source source{field(json, "id", restId, 1'000'000),
                  {field<std::string>(json, "name"),
                   field(json, "gain_db", lowestGainDb, highestGainDb),
                   field<bool>(json, "muted"),
                   {}},
                  field<bool>(json, "pinned"),
                  field<std::vector<int>>(json, "components"),
                  field<bool>(json, "only_hinted")};
    if (!field<Json>(json, "colour").is_null()) {
        source.style.colour = field(json, "colour", 0U, 0xFFFFFFU);
    }
    return source;
}

Json manifestOf(const Archive& archive)
{
    return parseShallow(fileIn(archive, manifestName));
}

Document read(const fs::path& path, const fs::path& standIn, const Progress& progress)
{
    const Archive archive = readArchive(path);
    const Json manifest = manifestOf(archive);

    requireFormat(manifest, formatName, formatVersion, path);

    const Json saved = field<Json>(manifest, "recording");
    const Progress reading = progress.part(0, 0.8);
    const RecordingPtr recording = standIn.empty() ? findRecording(saved, path, reading)
                                                   : readStandIn(saved, standIn, reading);
    const auto regions = field<std::vector<Json>>(manifest, "regions");
    std::vector<Layer> layers;
    for (const Json& region : regions) {
        const Layer layer =
            layerFrom(region, archive, layers.size(), recording,
                      progress.part(0.8, 1).step(std::ssize(layers), std::ssize(regions)));
        require(std::ranges::none_of(layers,
                                     [&](const Layer& other) {
                                         return other.region->area.overlaps(layer.region->area);
                                     }),
                "two regions overlap");
        layers.push_back(layer);
    }
    std::vector<Source> sources;
    std::ranges::transform(field<std::vector<Json>>(manifest, "sources"),
                           std::back_inserter(sources), sourceFrom);
    Hints hints;
    for (const Json& json : field<std::vector<Json>>(manifest, "hints")) {
        hints.push_back({field<int>(json, "source"),
                         {field<Index>(json, "start", 0, Index{1} << 52),
                          field<Index>(json, "end", 0, Index{1} << 52)},
                         field<double>(json, "low_hz"),
                         field<double>(json, "high_hz"),
                         static_cast<Hint::Kind>(choice(json, "kind", hintKindNames))});
    }
    return {recording, layers, sources, hints};
}

} // namespace

fs::path recordingNameIn(const fs::path& path)
{
    try {
        return fs::path(field<std::string>(field<Json>(manifestOf(readArchive(path)), "recording"),
                                           "path"))
            .filename();
    } catch (const std::exception&) {
        return path.filename();
    }
}

Document openProject(const fs::path& path, const fs::path& recording, const Progress& progress)
{
    try {
        return read(path, recording, progress);
    } catch (const std::invalid_argument& fault) {
        throw FileError(path, std::format("is damaged, or not a Stemma project: {}", fault.what()));
    }
}

} // namespace stemma
