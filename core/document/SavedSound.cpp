#include "core/document/SavedSound.h"

#include "core/document/Names.h"
#include "core/io/files/Json.h"
#include "core/io/files/Npy.h"
#include "core/io/metadata/Stamps.h"
#include "core/methods/Settings.h"

#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

constexpr const char* formatName = "stemma sound";
constexpr int formatVersion = 2;
constexpr const char* manifestName = "sound.json";
constexpr const char* spectraName = "spectra.npy";
constexpr double mostHz = 1e9;
constexpr float loudest = 1e15F;

/// The two lists of takes: the key of each, what its files are called, and where it is kept.
constexpr std::array takeLists{
    std::tuple{"examples", "example", &SavedSound::takes},
    std::tuple{"counter_examples", "counter-example", &SavedSound::counterExamples}};

std::string takeName(const char* kind, std::size_t number)
{
    return std::format("{}-{}.npy", kind, number + 1);
}

SavedSound::Take takeFrom(const Json& json, const std::string& samples)
{
    constexpr int longestSeconds = 20;
    const int rateHz = field(json, "rate_hz", 1, 4'000'000);
    const auto length =
        field<Index>(json, "samples", 1,
                     std::max(Index{longestSeconds} * rateHz, SavedSound::samplesOfSlowTake));
    const auto start = field<Index>(json, "start", 0, length - 1);
    const double lowHz = field(json, "low_hz", 0.0, mostHz);
    SavedSound::Take take{rateHz,
                          fromNpy<float>(samples, 1, length),
                          {{start, field<Index>(json, "end", start + 1, length)},
                           lowHz,
                           field(json, "high_hz", lowHz, mostHz),
                           {0}},
                          field<bool>(json, "alone"),
                          field<bool>(json, "drawn"),
                          field(json, "expansion", 1, mostExpansion)};
    require(std::ranges::all_of(take.samples.cells(),
                                [](float sample) { return std::abs(sample) < loudest; }),
            "a sample is absurd");
    return take;
}

pointing::Spectra spectraFrom(const Json& manifest, const std::string& magnitudes)
{
    constexpr Index mostSpectra = 192;
    pointing::Spectra spectra{field(manifest, "bin_width_hz", 1e-6, mostHz),
                              field<Index>(manifest, "bins", 2, windowLimits.highest),
                              {}};
    spectra.rows = fromNpy<float>(magnitudes, field<Index>(manifest, "spectra", 1, mostSpectra),
                                  spectra.bands().count());
    require(std::ranges::all_of(spectra.rows.cells(),
                                [](float value) { return value >= 0 && value < loudest; }),
            "a magnitude is negative or absurd");
    return spectra;
}

} // namespace

RecordingPtr SavedSound::Take::recording() const
{
    auto whole = std::make_shared<Recording>(rateHz, 1);
    whole->append(samples);
    return whole;
}

std::vector<SavedSound> joinedByName(const std::vector<SavedSound>& sounds)
{
    std::map<std::string, SavedSound> named;
    for (const SavedSound& sound : sounds) {
        SavedSound& all = named.try_emplace(sound.name, sound.name).first->second;
        for (const auto list : takeLists | std::views::elements<2>) {
            (all.*list).append_range(
                sound.*list | std::views::take(SavedSound::mostTakes - std::ssize(all.*list)));
        }
    }
    for (const SavedSound& sound : sounds) {
        if (sound.takes.empty()) {
            named.erase(sound.name);
        }
    }
    return {std::from_range, named | std::views::values};
}

SavedSound soundIn(const Archive& archive, const std::string& folder,
                   const std::filesystem::path& path)
{
    const Json manifest = parseShallow(fileIn(archive, folder + manifestName));
    requireFormat(manifest, formatName, formatVersion, path);
    SavedSound sound{field<std::string>(manifest, "name")};
    require(!sound.name.empty(), "it has no name");
    if (manifest.contains("spectra")) {
        sound.spectra = spectraFrom(manifest, fileIn(archive, folder + spectraName));
        return sound;
    }
    for (const auto& [key, kind, list] : takeLists) {
        const auto listed = field<std::vector<Json>>(manifest, key);
        require(std::ssize(listed) <= SavedSound::mostTakes, "it has too many examples");
        for (const Json& json : listed) {
            const std::string name = folder + takeName(kind, (sound.*list).size());
            (sound.*list).push_back(takeFrom(json, fileIn(archive, name)));
        }
    }
    require(!sound.takes.empty(), "it has no examples");
    return sound;
}

void addSound(const SavedSound& sound, const std::string& folder, Archive& archive)
{
    Json manifest{{"format", formatName}, {"version", formatVersion}, {"name", sound.name}};
    for (const auto& [key, kind, list] : takeLists) {
        Json& listed = manifest[key] = Json::array();
        for (const SavedSound::Take& take : sound.*list) {
            archive[folder + takeName(kind, listed.size())] = toNpy(take.samples);
            listed.push_back({{"rate_hz", take.rateHz},
                              {"samples", take.samples.columns()},
                              {"start", take.box.samples.begin},
                              {"end", take.box.samples.end},
                              {"low_hz", take.box.lowHz},
                              {"high_hz", take.box.highHz},
                              {"alone", take.isAlone},
                              {"drawn", take.isDrawn},
                              {"expansion", take.expansion}});
        }
    }
    if (const auto& spectra = sound.spectra) {
        manifest.update({{"bin_width_hz", spectra->binWidthHz},
                         {"bins", spectra->bins},
                         {"spectra", spectra->rows.rows()}});
        archive[folder + spectraName] = toNpy(spectra->rows);
    }
    archive[folder + manifestName] = textOf(manifest, 2);
}

void saveSound(const SavedSound& sound, const std::filesystem::path& path)
{
    SavedSound named = sound;
    named.name = sound.name.empty() ? path.stem().string() : sound.name;
    if (isGivenName(named.name)) {
        throw SettingsError(std::format(
            "a sound cannot be called \"{}\", since other stems are. Choose another name",
            named.name));
    }
    Archive archive;
    addSound(named, "", archive);
    writeArchive(archive, path);
}

SavedSound openSound(const std::filesystem::path& path)
{
    try {
        return soundIn(readArchive(path), "", path);
    } catch (const std::invalid_argument& fault) {
        throw FileError(path, std::format("is damaged, or not a saved sound: {}", fault.what()));
    }
}

} // namespace stemma
