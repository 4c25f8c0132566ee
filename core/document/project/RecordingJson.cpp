#include "core/document/project/FirstReading.h"
#include "core/document/project/Format.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/Recording.h"
#include "core/io/audio/SoundFile.h"

#include <xxhash.h>

#include <cmath>
#include <format>

namespace stemma {
namespace {

/// A few samples at a recording's loudest point. They show where the sound has gone when another
/// FFmpeg trims a codec's delay differently.
struct Landmark {
    Index start = 0;
    int channel = 0;
    std::vector<float> samples;

    static Landmark of(const Recording& recording);

    /// How many samples after `expected` it lies; 0 if it is not near.
    Index offsetIn(const Recording& recording, Index expected) const;
};

Landmark Landmark::of(const Recording& recording)
{
    constexpr Index chunkSamples = 4096;
    constexpr Index length = 16;
    SampleRange chunk{0, chunkSamples};
    while (chunk.end < recording.length() &&
           recording.overview().over(chunk).peak < recording.peak()) {
        chunk = {chunk.end, chunk.end + chunkSamples};
    }
    const AudioBlock block = recording.read(chunk);
    const Index loudest =
        std::ranges::max_element(block.cells(), {}, [](float x) { return std::abs(x); }) -
        block.cells().begin();
    const auto channel = static_cast<int>(loudest / chunkSamples);
    const Index start = chunk.begin + loudest % chunkSamples;
    return {
        start, channel, {std::from_range, recording.read({start, start + length}).row(channel)}};
}

Index Landmark::offsetIn(const Recording& recording, Index expected) const
{
    // More than the delay of any codec.
    constexpr Index farthest = 8192;
    // -80 dB: decoders differ only in their rounding.
    constexpr double greatestError = 1e-8;
    if (channel >= recording.channels()) {
        return 0;
    }
    const AudioBlock block =
        recording.read({expected - farthest, expected + farthest + std::ssize(samples)});
    const auto errorAt = [&](Index offset) {
        return std::inner_product(samples.begin(), samples.end(),
                                  &block(channel, farthest + offset), 0.0, std::plus(),
                                  [](double a, double b) { return (a - b) * (a - b); });
    };
    Index best = 0;
    for (Index distance = 1; distance <= farthest; ++distance) {
        best = std::ranges::min({best, distance, -distance}, {}, errorAt);
    }
    const double allowed =
        greatestError * std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0);
    return errorAt(0) > allowed && errorAt(best) <= allowed ? best : 0;
}

namespace fs = std::filesystem;

constexpr Index farthestSample = Index{1} << 48;

/// Of the file's bytes, which no library's update changes. Of a large file it takes the size and
/// evenly spread pieces. Empty if the file is no longer the one that was read.
std::string fileHashOf(const Recording& recording)
{
    constexpr Index pieces = 256;
    constexpr Index longestPiece = 1 << 17;
    try {
        if (!fs::is_regular_file(recording.path()) ||
            fs::last_write_time(recording.path()) != recording.fileTime()) {
            return {};
        }
        const OpenFile file = OpenFile::toRead(recording.path());
        const Index size = file.size();
        XXH64_hash_t hash = size;
        for (Index piece = 0; piece < pieces; ++piece) {
            const Index begin = size * piece / pieces;
            const std::string bytes =
                file.read({begin, std::min(size * (piece + 1) / pieces, begin + longestPiece)});
            hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
        }
        return std::format("{:016x}", hash);
    } catch (const std::runtime_error&) {
        // The work has to be saved even if the recording's drive is gone.
        return {};
    }
}

Placement placementFrom(const Json& saved)
{
    Placement placement;
    Run last;
    for (const auto& [decoded, placed, length] :
         field<std::vector<std::array<Index, 3>>>(saved, "runs")) {
        require(decoded >= last.decoded + last.length && placed >= last.placed + last.length &&
                    length > 0 && std::max({decoded, placed, length}) < farthestSample,
                "the recording's runs are not in order");
        placement.runs.push_back(last = {decoded, placed, length});
    }
    return placement;
}

Realignment::Saved shapeOf(const Json& saved)
{
    return {field<Index>(saved, "length", 1, farthestSample), field<int>(saved, "channels")};
}

Realignment byLandmark(const RecordingPtr& recording, const Json& saved)
{
    Realignment::Saved then = shapeOf(saved);
    then.placement = placementFrom(saved);
    const Json json = field<Json>(saved, "landmark");
    const Landmark landmark{field<Index>(json, "start", 0, farthestSample),
                            field(json, "channel", 0, 1000),
                            field<std::vector<float>>(json, "samples")};
    require(!landmark.samples.empty() && landmark.samples.size() <= 256,
            "the landmark has an absurd length");
    const Index expected = Realignment(recording, then).moved(landmark.start);
    return {recording, then, landmark.offsetIn(*recording, expected)};
}

std::array<fs::path, 3> placesOf(const Json& saved, const fs::path& project)
{
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(fs::absolute(project).parent_path(), error);
    const fs::path relative = field<std::string>(saved, "path");
    return {(folder / relative).lexically_normal(), field<std::string>(saved, "absolute_path"),
            folder / relative.filename()};
}

std::shared_ptr<Recording> readAsSaved(const fs::path& path, const Json& saved,
                                       const Progress& progress)
{
    return readRecording(path, progress, {},
                         saved.contains("tracks") ? field<std::vector<int>>(saved, "tracks")
                                                  : std::vector<int>());
}

struct Match {
    Realignment realignment;
    bool hasSameSound;
};

/// None if not even its shape is the saved one.
std::optional<Match> matchOf(const RecordingPtr& recording, const Json& saved,
                             const Progress& progress)
{
    if (recording->rateHz() != field<int>(saved, "rate")) {
        return std::nullopt;
    }
    Realignment::Saved then = shapeOf(saved);
    const auto fingerprint = field<std::string>(saved, "xxh3");
    const bool sameChannels = recording->channels() == then.channels;
    const bool sameFingerprint = sameChannels && recording->fingerprint() == fingerprint;
    if (saved.contains("runs")) {
        if (sameFingerprint || (sameChannels && saved.contains("file_xxh3") &&
                                fileHashOf(*recording) == field<std::string>(saved, "file_xxh3"))) {
            return Match{byLandmark(recording, saved), true};
        }
    } else if (sameFingerprint) {
        // Stemma 1.0 laid all sound end to end, except FLAC's.
        then.placement = isFlac(recording->origin().format) ? recording->placement() : Placement();
        return Match{{recording, then}, true};
    } else if (const auto first = firstReadingOf(*recording, then.length, progress);
               first && first->channels == then.channels &&
               (first->fingerprint == fingerprint || first->length == then.length)) {
        then.placement = first->placement;
        return Match{{recording, then}, first->fingerprint == fingerprint};
    }
    if (!sameChannels || recording->length() != then.length) {
        return std::nullopt;
    }
    then.placement = recording->placement();
    return Match{{recording, then}, false};
}

} // namespace

Json placeOf(const fs::path& file, const fs::path& project)
{
    const fs::path absolute = fs::weakly_canonical(fs::absolute(file));
    return {{"path", fs::proximate(absolute, fs::absolute(project).parent_path()).generic_string()},
            {"absolute_path", absolute.generic_string()}};
}

fs::path findStem(const Json& saved, const fs::path& project)
{
    const std::array places = placesOf(saved, project);
    std::error_code error;
    const auto found = std::ranges::find_if(
        places, [&](const fs::path& place) { return fs::is_regular_file(place, error); });
    return found != places.end() ? *found : places.front();
}

Json toJson(const Recording& recording, const fs::path& project)
{
    Json json = placeOf(recording.path(), project);
    json.update({{"rate", recording.rateHz()},
                 {"channels", recording.channels()},
                 {"length", recording.length()},
                 {"xxh3", recording.fingerprint()},
                 {"tracks", recording.origin().chosenTracks}});
    // Uncompressed samples under a sound header are read in only one way.
    if (recording.origin().isPatchable) {
        return json;
    }
    if (const std::string hash = fileHashOf(recording); !hash.empty()) {
        json["file_xxh3"] = hash;
    }
    json["runs"] = Json::array();
    for (const Run& run : recording.placement().runs) {
        json["runs"].push_back({run.decoded, run.placed, run.length});
    }
    const Landmark landmark = Landmark::of(recording);
    json["landmark"] = {
        {"start", landmark.start}, {"channel", landmark.channel}, {"samples", landmark.samples}};
    return json;
}

Realignment findRecording(const Json& saved, const fs::path& project, const Progress& progress)
{
    std::error_code error;
    const std::array places = placesOf(saved, project);
    std::optional<RecordingNeeded> trouble;
    for (const fs::path& candidate : places) {
        if (!fs::is_regular_file(candidate, error)) {
            continue;
        }
        try {
            const auto match =
                matchOf(readAsSaved(candidate, saved, progress), saved, progress.part(1, 1));
            if (match && match->hasSameSound) {
                return match->realignment;
            }
            trouble = trouble.value_or(
                RecordingNeeded(candidate, "has changed since the project was saved"));
        } catch (const FileError& unreadable) {
            trouble = trouble.value_or(
                RecordingNeeded(project, std::format("needs {}", unreadable.what())));
        }
    }
    throw trouble.value_or(RecordingNeeded(places.front(), "is no longer there"));
}

Realignment readStandIn(const Json& saved, const fs::path& path, const Progress& progress)
{
    const std::shared_ptr<Recording> recording = readAsSaved(path, saved, progress);
    const auto match = matchOf(recording, saved, progress.part(1, 1));
    if (!match) {
        throw RecordingNeeded(
            path, "is not the project's recording: its length, rate or channels differ");
    }
    if (!match->hasSameSound) {
        recording->addWarning("its sound is not exactly what the project was made from");
    }
    return match->realignment;
}

} // namespace stemma
