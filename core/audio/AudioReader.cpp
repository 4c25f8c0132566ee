#include "core/audio/AudioReader.h"

#include "core/audio/SoundFile.h"
#include "core/base/AtomicFile.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <strings.h>

#include <array>
#include <cmath>
#include <cstring>
#include <mutex>

namespace stemma {
namespace {

constexpr Index valuesPerRead = 1 << 16;
constexpr int highestRateHz = 4'000'000;
// Float files in 32-bit integer units reach 2e9. Far beyond that, sums of squares overflow.
constexpr float largestSample = 1e12F;
constexpr const char* formatAdvice = "Stemma reads WAV, AIFF, CAF, FLAC and Ogg";

// libsndfile opens MP3 and W64 too, but misreads some of them with no error.
constexpr std::array trustedContainers{SF_FORMAT_WAV,  SF_FORMAT_WAVEX, SF_FORMAT_RF64,
                                       SF_FORMAT_AIFF, SF_FORMAT_CAF,   SF_FORMAT_FLAC,
                                       SF_FORMAT_OGG};

void requireContent(const std::filesystem::path& path)
{
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
        throw FileError(path, "is a folder, not a recording");
    }
    if (std::filesystem::file_size(path, error) == 0) {
        throw FileError(path, "is empty");
    }
}

SoundFile openSound(const std::filesystem::path& path, SF_INFO& info)
{
    // By descriptor, because libsndfile would guess from an extension and take "-" for a pipe.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        throw FileError(path, "cannot be opened: " + lastSystemError());
    }
    // libsndfile keeps the cause of a failed open in one global.
    static std::mutex opening;
    const std::scoped_lock lock(opening);
    SoundFile file(sf_open_fd(descriptor, SFM_READ, &info, SF_TRUE));
    if (!file && sf_error(nullptr) != SF_ERR_UNRECOGNISED_FORMAT) {
        throw FileError(path, fmt::format("cannot be read as audio: {}", sf_strerror(nullptr)));
    }
    if (!file || std::ranges::count(trustedContainers, info.format & SF_FORMAT_TYPEMASK) == 0) {
        throw FileError(path, fmt::format("is not audio in a known format. {}", formatAdvice));
    }
    if (info.samplerate > highestRateHz) {
        throw FileError(path, fmt::format("claims a sample rate of {} Hz", info.samplerate));
    }
    return file;
}

Origin originOf(SNDFILE* file, const SF_INFO& info, const std::filesystem::path& path)
{
    Origin origin{path, info.format, {}, {}};
    if (SF_BROADCAST_INFO broadcast{};
        sf_command(file, SFC_GET_BROADCAST_INFO, &broadcast, sizeof(broadcast)) == SF_TRUE) {
        origin.timeReference =
            std::uint64_t{broadcast.time_reference_high} << 32U | broadcast.time_reference_low;
    }
    // A header of some tens of kilobytes makes libsndfile write a file that it cannot read.
    constexpr std::size_t longestTag = 1000;
    for (int tag = SF_STR_FIRST; tag <= SF_STR_LAST; ++tag) {
        const char* text = sf_get_string(file, tag);
        if (text != nullptr && *text != 0 && std::strlen(text) <= longestTag &&
            tag != SF_STR_SOFTWARE) {
            origin.tags.emplace_back(tag, text);
        }
    }
    return origin;
}

Index silenceNonFinite(std::span<float> samples)
{
    Index count = 0;
    for (float& sample : samples) {
        const bool finite = std::isfinite(sample);
        count += finite ? 0 : 1;
        sample = finite ? sample : 0;
    }
    return count;
}

} // namespace

bool isNamedLikeRecording(const std::filesystem::path& path)
{
    return std::ranges::any_of(recordingExtensions, [&](const char* extension) {
        return strcasecmp(path.extension().c_str(), extension) == 0;
    });
}

Index declaredValues(const std::filesystem::path& path)
{
    try {
        // A pipe can be read only once.
        SF_INFO info{};
        const bool known = std::filesystem::is_regular_file(path) && openSound(path, info) &&
                           info.frames < (Index{1} << 40);
        return known ? info.frames * info.channels : 0;
    } catch (const std::runtime_error&) {
        return 0;
    }
}

std::vector<std::filesystem::path> recordingsIn(const std::filesystem::path& folder)
{
    std::error_code error;
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::filesystem::path& path = entry.path();
        if (isNamedLikeRecording(path) && !path.filename().string().starts_with('.')) {
            paths.push_back(path);
        }
    }
    if (paths.empty()) {
        throw FileError(folder, error ? "cannot be opened as a folder: " + error.message()
                                      : "holds no recordings");
    }
    std::ranges::sort(paths);
    return paths;
}

std::shared_ptr<Recording> readRecording(const std::filesystem::path& path,
                                         const Progress& progress)
{
    requireContent(path);
    SF_INFO info{};
    const SoundFile file = openSound(path, info);
    auto recording = std::make_shared<Recording>(info.samplerate, info.channels,
                                                 originOf(file.get(), info, path));

    std::vector<float> buffer(valuesPerRead / info.channels * info.channels);
    Index nonFinite = 0;
    // The header's length is only a guess: a streamed file does not know it.
    while (true) {
        const Index count = sf_read_float(file.get(), buffer.data(), std::ssize(buffer));
        if (sf_error(file.get()) != SF_ERR_NO_ERROR) {
            throw FileError(path, fmt::format("is damaged after {:.1f} s: {}", recording->seconds(),
                                              sf_strerror(file.get())));
        }
        if (count < info.channels) {
            break;
        }
        const auto samples = std::span(buffer).first(count - count % info.channels);
        nonFinite += silenceNonFinite(samples);
        recording->append(samples);
        progress.report(recording->length(), std::max<Index>(info.frames, recording->length()));
    }

    if (recording->length() == 0) {
        throw FileError(path, "holds no samples");
    }
    if (recording->peak() > largestSample) {
        throw FileError(
            path, fmt::format("is damaged: a sample is {:g} times full scale", recording->peak()));
    }
    if (nonFinite > 0) {
        recording->addWarning(
            fmt::format("{} samples were NaN or infinite, and became silence", nonFinite));
    }
    return recording;
}

} // namespace stemma
