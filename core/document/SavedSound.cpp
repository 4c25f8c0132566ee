#include "core/document/SavedSound.h"

#include "core/document/Names.h"
#include "core/dsp/Rows.h"
#include "core/io/files/Json.h"
#include "core/io/files/Npy.h"
#include "core/methods/Settings.h"

#include <format>

namespace stemma {
namespace {

constexpr const char* formatName = "stemma sound";
constexpr int formatVersion = 1;
constexpr const char* manifestName = "sound.json";
constexpr const char* spectraName = "spectra.npy";

} // namespace

SavedSound soundIn(const Archive& archive, const std::string& folder,
                   const std::filesystem::path& path)
{
    const Json manifest = parseShallow(fileIn(archive, folder + manifestName));
    requireFormat(manifest, formatName, formatVersion, path);

    constexpr double mostHz = 1e9;
    SavedSound sound;
    sound.name = field<std::string>(manifest, "name");
    require(!sound.name.empty(), "it has no name");
    sound.lowHz = field(manifest, "low_hz", 0.0, mostHz);
    if (!field<Json>(manifest, "high_hz").is_null()) {
        sound.highHz = field(manifest, "high_hz", sound.lowHz, mostHz);
    }
    sound.binWidthHz = field(manifest, "bin_width_hz", 1e-6, mostHz);
    sound.bins = field<Index>(manifest, "bins", 2, windowLimits.highest);
    sound.spectra = fromNpy<float>(fileIn(archive, folder + spectraName),
                                   field<Index>(manifest, "spectra", 1, SavedSound::mostSpectra),
                                   sound.bands().count());
    require(std::ranges::all_of(sound.spectra.cells(),
                                [](float value) { return value >= 0 && value < 1e15F; }),
            "a magnitude is negative or absurd");
    sound.weightIds =
        manifest.contains("weights") ? field<WeightIds>(manifest, "weights") : WeightIds();
    return sound;
}

Matrix SavedSound::spectraIn(Index otherBins, double otherBinWidthHz) const
{
    std::vector<double> edges(otherBins + 1);
    for (Index edge = 1; edge <= otherBins; ++edge) {
        // A bin reaches half of its width to either side of its frequency.
        edges[edge] = (static_cast<double>(edge) - 0.5) * otherBinWidthHz / binWidthHz + 0.5;
    }
    return rebinned(bands().spread(spectra), edges);
}

void addSound(const SavedSound& sound, const std::string& folder, Archive& archive)
{
    const Json manifest{{"format", formatName},
                        {"version", formatVersion},
                        {"name", sound.name},
                        {"low_hz", sound.lowHz},
                        {"high_hz", sound.highHz ? Json(*sound.highHz) : Json()},
                        {"bin_width_hz", sound.binWidthHz},
                        {"bins", sound.bins},
                        {"spectra", sound.spectra.rows()},
                        {"weights", sound.weightIds}};
    archive[folder + manifestName] = textOf(manifest, 2);
    archive[folder + spectraName] = toNpy(sound.spectra);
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
