#include "core/document/SavedSound.h"

#include "core/document/Names.h"
#include "core/io/files/Json.h"
#include "core/io/files/Npy.h"
#include "core/methods/Settings.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

constexpr const char* formatName = "stemma sound";
constexpr int formatVersion = 2;
constexpr const char* manifestName = "sound.json";
constexpr const char* spectraName = "spectra.npy";
constexpr double mostHz = 1e9;
constexpr float loudest = 1e15F;

std::string takeName(std::size_t number)
{
    return std::format("example-{}.npy", number + 1);
}

SavedSound::Take takeFrom(const Json& json, const std::string& samples)
{
    constexpr int longestSeconds = 20;
    const int rateHz = field(json, "rate_hz", 1, 4'000'000);
    const auto length = field<Index>(json, "samples", 1, Index{longestSeconds} * rateHz);
    const auto start = field<Index>(json, "start", 0, length - 1);
    const double lowHz = field(json, "low_hz", 0.0, mostHz);
    SavedSound::Take take{rateHz,
                          fromNpy<float>(samples, 1, length),
                          {{start, field<Index>(json, "end", start + 1, length)},
                           lowHz,
                           field(json, "high_hz", lowHz, mostHz),
                           {0}},
                          field<bool>(json, "alone")};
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
    const auto listed = field<std::vector<Json>>(manifest, "examples");
    require(!listed.empty() && std::ssize(listed) <= SavedSound::mostTakes,
            "it has no examples, or too many");
    for (const Json& json : listed) {
        sound.takes.push_back(
            takeFrom(json, fileIn(archive, folder + takeName(sound.takes.size()))));
    }
    return sound;
}

void addSound(const SavedSound& sound, const std::string& folder, Archive& archive)
{
    Json manifest{{"format", formatName}, {"version", formatVersion}, {"name", sound.name}};
    for (const auto& [rateHz, samples, box, isAlone] : sound.takes) {
        archive[folder + takeName(manifest["examples"].size())] = toNpy(samples);
        manifest["examples"].push_back({{"rate_hz", rateHz},
                                        {"samples", samples.columns()},
                                        {"start", box.samples.begin},
                                        {"end", box.samples.end},
                                        {"low_hz", box.lowHz},
                                        {"high_hz", box.highHz},
                                        {"alone", isAlone}});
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
