#include "core/document/StackRenderer.h"
#include "core/document/project/Format.h"
#include "core/document/project/LinkageTable.h"
#include "core/document/project/Project.h"
#include "core/io/audio/Stems.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Npy.h"
#include "core/methods/SettingTable.h"
#include "core/methods/pointing/PointedDecomposition.h"

#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

Settings settingsFrom(const Json& json)
{
    Settings settings;
    for (const Setting& setting : settingTable()) {
        const auto& [kind, get, set] = setting.field;
        if (!json.contains(setting.key) || json[setting.key].is_null()) {
            continue;
        }
        if (kind == Setting::Kind::Choice) {
            const std::vector names(
                std::from_range, setting.choices | std::views::transform(&Setting::Choice::name));
            set(settings, choice(json, setting.key, names));
        } else {
            set(settings, kind == Setting::Kind::Flag
                              ? field<bool>(json, setting.key)
                              : field(json, setting.key, setting.lowest, setting.highest));
        }
    }
    return settings;
}

namespace fs = std::filesystem;

Components componentsFrom(Factors factors, std::vector<float> balances)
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
    return Components(std::move(factors), std::move(balances));
}

/// On today's frames. One whose sound is now left out is dropped.
std::vector<Scene> scenesFrom(const std::vector<Json>& listed, const SavedParts& parts,
                              const Components& leaves)
{
    std::vector<Scene> scenes;
    Index end = 0;
    for (std::size_t number = 0; const Json& json : listed) {
        const Index first = field(json, "first_frame", end, parts.frames);
        end = field(json, "end_frame", first + 1, parts.frames);
        const auto layers = field<std::vector<Kind>>(json, "layers");
        const auto own = field<std::vector<int>>(json, "leaves");
        const auto isLeaf = [&](int leaf) { return Range{0, leaves.count()}.contains(leaf); };
        const auto isKind = [](Kind kind) { return kind >= Kind::Voice && kind <= Kind::Sound; };
        require(!own.empty() && layers.size() <= own.size() && std::ranges::all_of(own, isLeaf) &&
                    std::ranges::all_of(layers, isKind),
                "a scene's components have no leaves or layers");
        const auto table = [&](const char* name, Index rows, Index columns) {
            return fromNpy<float>(parts.array(sceneArray(number, name).c_str()), rows, columns);
        };
        const auto frameFrom = [&](Index saved) {
            return std::ranges::lower_bound(parts.frameOfFrame, saved) - parts.frameOfFrame.begin();
        };
        const FrameRange frames{frameFrom(first), frameFrom(end)};
        std::vector<Index> rows = frames.indices();
        std::ranges::for_each(rows, [&](Index& row) { row = parts.frameOfFrame[row] - first; });
        if (!frames.empty()) {
            const Index count = std::ssize(own);
            scenes.push_back({frames,
                              componentsFrom({table("activations", end - first, count).rowsAt(rows),
                                              table("spectra", count, leaves.bins())},
                                             {}),
                              layers, own});
        }
        ++number;
    }
    return scenes;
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

constexpr SourceId highestSourceId = 1'000'000;

SampleRange samplesFrom(const Json& json)
{
    constexpr Index farthest = Index{1} << 52;
    return {field<Index>(json, "start", 0, farthest), field<Index>(json, "end", 0, farthest)};
}

/// One that is missing is empty.
std::vector<Json> listIn(const Json& json, const char* name)
{
    return json.contains(name) ? field<std::vector<Json>>(json, name) : std::vector<Json>();
}

Hints hintsFrom(const Json& step, const Realignment& realignment)
{
    Hints hints;
    for (const Json& json : field<std::vector<Json>>(step, "hints")) {
        const SampleRange samples = realignment.moved(samplesFrom(json));
        const Hint hint{field(json, "source", 1, highestSourceId), samples,
                        field<double>(json, "low_hz"), field<double>(json, "high_hz"),
                        static_cast<HintKind>(choice(json, "kind", hintKindNames))};
        if (!samples.empty()) {
            hints.push_back(hint);
        }
    }
    return hints;
}

std::vector<Leaf> leavesFrom(const Json& step, int count)
{
    std::vector<Leaf> leaves;
    for (const auto& numbers : field<std::vector<std::array<int, 4>>>(step, "leaves")) {
        const auto [source, isPinned, hinted, origin] = numbers;
        require(
            std::ranges::all_of(numbers, [](int id) { return id >= 0 && id <= highestSourceId; }) &&
                source >= isPinned,
            "a leaf has no source");
        leaves.push_back({source, isPinned != 0, hinted, origin});
    }
    require(std::ssize(leaves) == count, "the leaves are not as many as the components");
    return leaves;
}

std::optional<Search> searchFrom(const Json& step, const Realignment& realignment)
{
    const Json json = field<Json>(step, "search");
    if (json.is_null()) {
        return std::nullopt;
    }
    require(leavesFrom(step, 1).front().isPinned && !field<bool>(step, "refitted"),
            "a search has no source");
    return Search{realignment.moved(savedAreaOf(json, realignment)),
                  {std::from_range, field<std::set<int>>(json, "displaced")},
                  false,
                  static_cast<Aim>(choice(json, "aim", aimNames))};
}

/// Reads one project's steps, from the lowest.
struct StepReader {
    const Archive& archive;
    const fs::path& path;
    const Realignment& realignment;

    Step read(const Json& json, const Stack& beneath, const Progress& progress) const
    {
        const Recording& recording = *realignment.recording();
        const StepId id = field(json, "id", 0, highestStepId);
        const Area savedArea = savedAreaOf(json, realignment);
        Area area = realignment.moved(savedArea);
        // The sources count on the components of a step that is then taken out.
        area.samples = area.samples.empty() ? SampleRange{0, 1} : area.samples;
        require(area == area.within(recording), "a region lies outside the recording");
        Settings settings = settingsFrom(field<Json>(json, "settings"));
        for (const Json& stem : listIn(json, "stems")) {
            const RecordingPtr found = readStem(findStem(stem, path), recording, progress);
            if (found->fingerprint() != field<std::string>(stem, "fingerprint")) {
                throw FileError(found->path(), "is not the stem that the project started from");
            }
            settings.components.stems.push_back(found);
        }
        const FrameGrid grid = settings.components.grid(recording.rateHz());
        const SampleRange covered = savedExcerptOf(json, savedArea, realignment);
        const auto balances = field<std::vector<float>>(json, "balances");
        const auto count = static_cast<int>(balances.size());
        require(count >= 1 && count <= componentsPerStep,
                "a region has no components, or too many");
        const Intake intake{field<std::set<SourceId>>(json, "intake"),
                            field<bool>(json, "takes_only")};
        const Excerpt excerpt =
            realignment.padded(intakeOf(realignment.recording(), beneath, area, intake, progress),
                               savedArea.samples.begin, covered, grid);

        const std::optional<Search> search = searchFrom(json, realignment);
        const auto decompositionOf = [&](bool isRefitted) {
            SavedParts parts{
                [&](const char* name) -> const std::string& {
                    return fileIn(archive, arrayName(id, isRefitted, name));
                },
                [&](const char* name) { return archive.contains(arrayName(id, isRefitted, name)); },
                field<WeightIds>(json, "weights"),
                grid.framesOver({0, covered.size()}).size(),
                {}};
            parts.hasMoved = std::ranges::any_of(
                std::array{savedArea.samples.begin, savedArea.samples.end - 1},
                [&](Index sample) { return realignment.moved(sample) != sample; });
            const Components saved =
                componentsFrom({fromNpy<float>(parts.array("activations"), parts.frames, count),
                                fromNpy<float>(parts.array("spectra"), count, grid.bins())},
                               balances);
            Fit fit{excerpt.recording, grid,
                    realignment.moved(saved, covered.begin, excerpt, grid, parts.frameOfFrame),
                    field<double>(json, "divergence")};
            parts.scenes =
                scenesFrom(field<std::vector<Json>>(json, isRefitted ? "hinted_scenes" : "scenes"),
                           parts, fit.components);
            constexpr float widest = FoundShares::widestAmount;
            return search ? PointedDecomposition::restore(
                                std::move(fit), parts,
                                field(json["search"], "amount", -widest, widest))
                          : methodOf(settings).restore(std::move(fit), settings, parts);
        };
        const DecompositionPtr decomposition = decompositionOf(false);
        const auto linkage =
            fromNpy<double>(fileIn(archive, arrayName(id, false, "linkage")), count - 1, 4);
        Region region{
            area,
            excerpt.offset,
            std::make_shared<const Analysis>(Analysis{
                settings, decomposition, treeFrom(linkage, decomposition->components.weights())}),
            {},
            field<std::string>(json, "heard")};
        while (region.sounds.size() < field<std::vector<Json>>(json, "sounds").size()) {
            region.sounds.push_back(soundIn(archive, soundFolder(id, region.sounds.size()), path));
        }
        return {id,
                std::make_shared<const Region>(region),
                intake,
                leavesFrom(json, count),
                {hintsFrom(json, realignment), field<bool>(json, "hints_on"),
                 field<bool>(json, "hints_followed"),
                 field<bool>(json, "refitted") ? region.with(decompositionOf(true)) : nullptr},
                field(json, "clusters", 1, count),
                field(json, "cut_height", 0.0, 1.0),
                field<bool>(json, "on"),
                field<bool>(json, "beside"),
                search};
    }
};

Source sourceFrom(const Json& json, const Realignment& realignment)
{
    Source source{field(json, "id", restId, highestSourceId),
                  {field<std::string>(json, "name"),
                   field(json, "gain_db", lowestGainDb, highestGainDb), field<bool>(json, "muted")},
                  field<bool>(json, "pinned")};
    if (!field<Json>(json, "colour").is_null()) {
        source.style.colour = field(json, "colour", 0U, 0xFFFFFFU);
    }
    for (const Json& gain : listIn(json, "local_gains")) {
        source.style.localGains.push_back({realignment.moved(samplesFrom(gain)),
                                           field<std::vector<int>>(gain, "channels"),
                                           field(gain, "gain_db", lowestGainDb, highestGainDb)});
    }
    return source;
}

Json manifestOf(const Archive& archive)
{
    return parseShallow(fileIn(archive, manifestName));
}

Document read(const fs::path& path, const fs::path& standIn, const Progress& progress)
{
    Archive archive = readArchive(path);
    Json manifest = manifestOf(archive);
    requireFormat(manifest, formatName, formatVersion, path);
    if (field<int>(manifest, "version") == 1) {
        migrateFromFormat1(manifest, archive);
    }
    const Json saved = field<Json>(manifest, "recording");
    const Progress reading = progress.part(0, 0.8);
    const Realignment realignment = standIn.empty() ? findRecording(saved, path, reading)
                                                    : readStandIn(saved, standIn, reading);
    std::map<SourceId, Source> sources;
    for (const Json& json : field<std::vector<Json>>(manifest, "sources")) {
        const Source source = sourceFrom(json, realignment);
        require(sources.emplace(source.id, source).second, "two sources have one id");
    }
    const auto savedSteps = field<std::vector<Json>>(manifest, "steps");
    std::vector<Step> steps;
    for (const Json& json : savedSteps) {
        require(!std::ranges::contains(steps, field<int>(json, "id"), &Step::id),
                "two steps have one id");
        const Progress part = progress.part(0.8, 1).step(std::ssize(steps), std::ssize(savedSteps));
        // As a document, in which the searches have displaced what they do.
        const Document beneath(realignment.recording(), steps, sources);
        steps.push_back(StepReader{archive, path, realignment}.read(json, beneath.stack(), part));
    }
    Document document(realignment.recording(), steps, sources);
    for (const Json& json : savedSteps) {
        if (realignment.moved(savedAreaOf(json, realignment).samples).empty()) {
            document = document.withoutStep(field<int>(json, "id"));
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
    } catch (const UnknownWeights& weights) {
        throw FileError(path, std::format("needs a newer Stemma, which has {}", weights.what()));
    } catch (const std::invalid_argument& fault) {
        throw FileError(path, std::format("is damaged, or not a Stemma project: {}", fault.what()));
    }
}

} // namespace stemma
