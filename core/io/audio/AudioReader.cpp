#include "core/io/audio/AudioReader.h"

#include "core/io/audio/Container.h"
#include "core/io/audio/Decoder.h"
#include "core/io/audio/Demuxer.h"
#include "core/io/files/FileNames.h"
#include "core/io/metadata/Text.h"

#include <cctype>
#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

constexpr int highestRateHz = 4'000'000;
constexpr Index mostHours = 48;
// Float files in 32-bit integer units reach 2e9. Far beyond that, sums of squares overflow.
constexpr float largestSample = 1e12F;

/// libsndfile opens FLAC and MP3 too, but misreads some of each with no error.
std::unique_ptr<Decoder> decoderOf(const OpenFile& file, const std::vector<int>& tracks = {})
{
    constexpr std::array sndfileMagics{"RIFF", "RIFX", "RF64", "riff", "FORM", "caff", "OggS"};
    const std::string magic = file.read({0, 4});
    if (magic.empty()) {
        throw FileError(file.path(), "is empty");
    }
    std::unique_ptr<Decoder> decoder =
        std::ranges::contains(sndfileMagics, magic) ? sndfileDecoder(file) : nullptr;
    try {
        if (!decoder && (magic.starts_with("ID3") || magic == "fLaC" || magic == "OggS")) {
            decoder = flacDecoder(file, FlacFiles::BeyondFfmpeg);
        } else if (!decoder && !Demuxer::recognises(file)) {
            decoder = flacDecoder(file, FlacFiles::Any);
        }
        // The other decoders read files with a single track.
        const bool isFirst = std::ranges::all_of(tracks, [](int track) { return track == 1; });
        return decoder && isFirst ? std::move(decoder) : ffmpegDecoder(file, tracks);
    } catch (const FfmpegMissing& cause) {
        throw FileError(file.path(),
                        std::string("needs FFmpeg's libraries, which cannot be loaded: ") +
                            cause.what());
    }
}

void requireWithinLimits(const Decoder::Header& header, Index length)
{
    const std::filesystem::path& path = header.origin.path;
    if (header.rateHz < 1 || header.rateHz > highestRateHz) {
        throw FileError(path, std::format("claims a sample rate of {} Hz, and the limit is {}",
                                          header.rateHz, highestRateHz));
    }
    if (header.channels < 1 || header.channels > mostChannels) {
        throw FileError(path, std::format("has {} channels, and the limit is {}", header.channels,
                                          mostChannels));
    }
    if (length > mostHours * 3600 * header.rateHz) {
        throw FileError(path, std::format("is longer than the limit of {} hours", mostHours));
    }
}

/// TypeScript shares .ts and .mts with video.
bool isText(std::string_view bytes)
{
    return std::ranges::none_of(
        bytes, [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; });
}

bool holdsSound(const OpenFile& file)
{
    const std::string start = file.read({0, 4096});
    if (isText(start)) {
        return false;
    }
    // A picture in the tag can hide the sound from a short look.
    if (start.starts_with("ID3")) {
        return true;
    }
    if (!Demuxer::recognises(file)) {
        return false;
    }
    // Some photos are in the container of MP4.
    const Demuxer demuxer(file);
    if ((demuxer.format().ctx_flags & AVFMTCTX_NOHEADER) != 0 || demuxer.is("mpegts")) {
        demuxer.lookIntoStreams();
    }
    return std::ranges::any_of(demuxer.streams(), isSound);
}

} // namespace

std::string silenceWarning(double seconds, bool isSurelyDamaged)
{
    return std::format("it is damaged{}, and {:.2f} s of it became silence",
                       isSurelyDamaged ? "" : " or has gaps", seconds);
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

bool isNamedLikeRecording(const std::filesystem::path& path)
{
    return std::ranges::any_of(
        recordingExtensions, [&](const char* extension) { return hasExtension(path, extension); });
}

bool seemsToBeRecording(const std::filesystem::path& path)
{
    if (isNamedLikeRecording(path) && !hasExtension(path, ".ts") && !hasExtension(path, ".mts")) {
        return true;
    }
    try {
        return std::filesystem::is_regular_file(path) && holdsSound(OpenFile::toRead(path));
    } catch (const std::runtime_error&) {
        // Reading it will say what is wrong.
        return isNamedLikeRecording(path);
    }
}

Index declaredValues(const std::filesystem::path& path)
{
    try {
        // A pipe can be read only once.
        if (!std::filesystem::is_regular_file(path)) {
            return 0;
        }
        const OpenFile file = OpenFile::toRead(path);
        const Decoder::Header header = decoderOf(file)->header();
        return header.likelyLength * header.channels;
    } catch (const std::runtime_error&) {
        return 0;
    }
}

std::vector<SoundTrack> soundTracksOf(const std::filesystem::path& path)
{
    std::vector<SoundTrack> tracks;
    try {
        // A pipe can be read only once.
        if (!std::filesystem::is_regular_file(path)) {
            return {};
        }
        const OpenFile file = OpenFile::toRead(path);
        const Container container(file);
        for (const AVStream* track :
             container.hasPicture() ? container.soundTracks() : std::vector<const AVStream*>()) {
            const AVCodecParameters& codec = *track->codecpar;
            tracks.push_back({codec.sample_rate, codec.ch_layout.nb_channels,
                              FFMPEG(avcodec_get_name)(codec.codec_id),
                              asUtf8(tagOf(track->metadata, "language", "und")),
                              asUtf8(tagOf(track->metadata, "title", "")),
                              std::ranges::contains(container.tracks(), track)});
        }
    } catch (const std::runtime_error&) {
        // Reading it will say what is wrong.
        tracks.clear();
    }
    return tracks;
}

std::vector<std::filesystem::path> recordingsIn(const std::filesystem::path& folder)
{
    std::error_code error;
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::filesystem::path& path = entry.path();
        if (!isHidden(path) && seemsToBeRecording(path)) {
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
                                         const Progress& progress, const ReadingWatcher& watcher,
                                         const std::vector<int>& tracks)
{
    std::error_code error;
    const auto fileTime = std::filesystem::last_write_time(path, error);
    const OpenFile file = OpenFile::toRead(path);
    const std::unique_ptr<Decoder> decoder = decoderOf(file, tracks);
    const Decoder::Header& header = decoder->header();
    // Only the length of an uncompressed file is sure before it is read.
    requireWithinLimits(header, header.origin.isPatchable ? header.likelyLength : 0);
    auto recording = std::make_shared<Recording>(header.rateHz, header.channels, header.origin);

    Index nonFinite = 0;
    for (auto samples = decoder->next(); !samples.empty(); samples = decoder->next()) {
        nonFinite += silenceNonFinite(samples);
        recording->append(samples);
        requireWithinLimits(header, recording->length());
        progress.report(recording->length(), std::max(header.likelyLength, recording->length()));
        if (watcher) {
            watcher(*recording, std::min(header.likelyLength, mostHours * 3600 * header.rateHz));
        }
    }
    const Decoder::Ending ending = decoder->ending();
    for (const std::string& warning : ending.warnings) {
        recording->addWarning(warning);
    }
    recording->setPlacement(ending.placement);
    recording->setFileTime(fileTime);
    if (ending.codedHash) {
        recording->setFingerprint(*ending.codedHash);
    }

    if (recording->length() == 0) {
        throw FileError(path, "holds no samples");
    }
    if (recording->peak() > largestSample) {
        throw FileError(
            path, std::format("is damaged: a sample is {:g} times full scale", recording->peak()));
    }
    if (nonFinite > 0) {
        recording->addWarning(
            std::format("{} samples were NaN or infinite, and became silence", nonFinite));
    }
    return recording;
}

RecordingPtr readHeader(const std::filesystem::path& path)
{
    const OpenFile file = OpenFile::toRead(path);
    const Decoder::Header header = decoderOf(file)->header();
    requireWithinLimits(header, 0);
    return std::make_shared<Recording>(header.rateHz, header.channels, header.origin, 0);
}

std::vector<Cutting> readCuttings(const std::filesystem::path& path,
                                  std::span<const SampleRange> parts, const Progress& progress)
{
    const OpenFile file = OpenFile::toRead(path);
    const std::unique_ptr<Decoder> decoder = decoderOf(file);
    const Decoder::Header& header = decoder->header();
    requireWithinLimits(header, 0);
    std::vector<std::pair<SampleRange, std::shared_ptr<Recording>>> open;
    std::vector<Cutting> cuttings;
    for (const SampleRange part : parts) {
        open.emplace_back(
            part, std::make_shared<Recording>(header.rateHz, header.channels, header.origin));
        cuttings.push_back({open.back().second, std::max<Index>(part.begin, 0)});
    }
    for (Index position = 0; !open.empty();) {
        progress.report(std::ssize(parts) - std::ssize(open), std::ssize(parts));
        const Index wanted = std::ranges::min(open | std::views::keys, {}, &Range::begin).begin;
        position = wanted > position && decoder->skipTo(wanted) ? wanted : position;
        const std::span<float> samples = decoder->next();
        silenceNonFinite(samples);
        const SampleRange read{position, position + std::ssize(samples) / header.channels};
        for (const auto& [part, recording] : open) {
            if (const Range own = part.intersection(read).shifted(-position); !own.empty()) {
                recording->append(
                    samples.subspan(own.begin * header.channels, own.size() * header.channels));
            }
        }
        position = read.end;
        std::erase_if(open,
                      [&](const auto& each) { return read.empty() || each.first.end <= position; });
    }
    return cuttings;
}

} // namespace stemma
