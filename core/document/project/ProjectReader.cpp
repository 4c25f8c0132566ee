#include "core/document/project/Format.h"
#include "core/document/project/LinkageTable.h"
#include "core/document/project/Project.h"
#include "core/document/project/RecordingJson.h"
#include "core/document/project/SegmentArrays.h"
#include "core/document/project/SettingsJson.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Npy.h"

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

Area savedAreaOf(const Json& region, const Realignment& realignment)
{
    const Area area{{field<Index>(region, "start", 0, realignment.savedLength()),
                     field<Index>(region, "end", 0, realignment.savedLength())},
                    field<double>(region, "low_hz"),
                    field<double>(region, "high_hz"),
                    field<std::vector<int>>(region, "channels")};
    require(!area.samples.empty(), "a region has no length");
    return area;
}

SampleRange savedExcerptOf(const Json& region, const Area& area, const Realignment& realignment)
{
    const SampleRange usual =
        excerptRange(area.samples, realignment.savedLength(), realignment.recording()->rateHz());
    if (!region.contains("excerpt_start")) {
        return usual;
    }
    constexpr Index farthest = Index{1} << 24;
    return {field(region, "excerpt_start", usual.begin - farthest, usual.begin),
            field(region, "excerpt_end", usual.end, usual.end + farthest)};
}

Layer layerFrom(const Json& json, const Archive& archive, std::size_t number,
                const Realignment& realignment, const Progress& progress)
{
    const Recording& recording = *realignment.recording();
    const Area savedArea = savedAreaOf(json, realignment);
    Area area = realignment.moved(savedArea);
    // The sources count on the components of a region that is then taken out.
    area.samples = area.samples.empty() ? SampleRange{0, 1} : area.samples;
    require(area == area.within(recording), "a region lies outside the recording");
    const Settings settings = settingsFrom(field<Json>(json, "settings"));
    const FrameGrid grid = settings.components.grid(recording.rateHz());
    const SampleRange covered = savedExcerptOf(json, savedArea, realignment);
    const auto balances = field<std::vector<float>>(json, "balances");
    const auto count = static_cast<int>(balances.size());
    // The arrays have to hold them all, so the archive's size is the only limit.
    require(count >= 1, "a region has no components");
    const Index frames = grid.framesOver({0, covered.size()}).size();
    const auto segments = segmentsFrom(json, archive, number,
                                       {grid.bins(), settings.components.bandResolution}, frames);
    require((segments != nullptr) == (settings.components.method == Method::Spectral),
            "a region's components are not of its method");
    require(!segments || segments->clusters.size() == balances.size(),
            "the segments are not as many as the components");

    const auto array = [&](const char* name) -> const std::string& {
        return fileIn(archive, arrayName(number, name));
    };
    const Components saved = componentsFrom({fromNpy<float>(array("activations"), frames, count),
                                             fromNpy<float>(array("spectra"), count, grid.bins())},
                                            balances, segments);
    const Excerpt excerpt =
        realignment.excerptFor(area, savedArea.samples.begin, covered, grid, progress);
    const auto decomposition = std::make_shared<const Decomposition>(Decomposition{
        excerpt.recording, grid, realignment.moved(saved, covered.begin, excerpt, grid),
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

Hints hintsFrom(const Json& manifest, const Realignment& realignment)
{
    Hints hints;
    for (const Json& json : field<std::vector<Json>>(manifest, "hints")) {
        const SampleRange samples =
            realignment.moved(SampleRange{field<Index>(json, "start", 0, Index{1} << 52),
                                          field<Index>(json, "end", 0, Index{1} << 52)});
        const Hint hint{field<int>(json, "source"), samples, field<double>(json, "low_hz"),
                        field<double>(json, "high_hz"),
                        static_cast<Hint::Kind>(choice(json, "kind", hintKindNames))};
        if (!samples.empty()) {
            hints.push_back(hint);
        }
    }
    return hints;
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
    const Realignment realignment = standIn.empty() ? findRecording(saved, path, reading)
                                                    : readStandIn(saved, standIn, reading);
    const auto regions = field<std::vector<Json>>(manifest, "regions");
    std::vector<Area> savedAreas;
    std::vector<Layer> layers;
    for (const Json& region : regions) {
        const Area area = savedAreaOf(region, realignment);
        require(std::ranges::none_of(savedAreas,
                                     [&](const Area& other) { return other.overlaps(area); }),
                "two regions overlap");
        savedAreas.push_back(area);
        layers.push_back(
            layerFrom(region, archive, layers.size(), realignment,
                      progress.part(0.8, 1).step(std::ssize(layers), std::ssize(regions))));
    }
    std::vector<Source> sources;
    std::ranges::transform(field<std::vector<Json>>(manifest, "sources"),
                           std::back_inserter(sources), sourceFrom);
    Document document(realignment.recording(), layers, sources, hintsFrom(manifest, realignment));
    for (auto layer = static_cast<int>(layers.size()) - 1; layer >= 0; --layer) {
        if (realignment.moved(savedAreas[layer].samples).empty()) {
            document = document.withoutLayer(layer);
        }
    }
    return document;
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
