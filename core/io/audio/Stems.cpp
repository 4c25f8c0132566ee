#include "core/io/audio/Stems.h"

#include "core/io/audio/AudioReader.h"
#include "core/io/audio/Ffmpeg.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

constexpr std::size_t mostStems = 32;

FfmpegObject<SwrContext> resamplerFor(const Recording& stem, const Recording& recording)
{
    AVChannelLayout from{};
    AVChannelLayout to{};
    FFMPEG(av_channel_layout_default)(&from, stem.channels());
    FFMPEG(av_channel_layout_default)(&to, recording.channels());
    SwrContext* made = nullptr;
    FFMPEG(swr_alloc_set_opts2)(&made, &to, AV_SAMPLE_FMT_FLT, recording.rateHz(), &from,
                                AV_SAMPLE_FMT_FLTP, stem.rateHz(), 0, nullptr);
    FfmpegObject<SwrContext> resampler = allocated(made);
    // The library's own mix would change the level.
    if (stem.channels() != recording.channels()) {
        const std::vector shares(std::size_t{1} * stem.channels() * recording.channels(),
                                 1.0 / stem.channels());
        FFMPEG(swr_set_matrix)(made, shares.data(), stem.channels());
    }
    if (const int status = FFMPEG(swr_init)(made); status < 0) {
        throw FileError(stem.path(),
                        "cannot be brought to the recording's rate: " + ffmpegError(status));
    }
    return resampler;
}

RecordingPtr conformed(const RecordingPtr& stem, const Recording& recording,
                       const Progress& progress)
{
    constexpr double slackSeconds = 1;
    constexpr int samplesAtOnce = 1 << 15;
    if (std::abs(stem->seconds() - recording.seconds()) > slackSeconds) {
        throw FileError(stem->path(),
                        std::format("lasts {:.1f} s, so it is no stem of a recording of {:.1f} s",
                                    stem->seconds(), recording.seconds()));
    }
    if (stem->channels() != recording.channels() &&
        std::min(stem->channels(), recording.channels()) > 1) {
        throw FileError(stem->path(), std::format("has {} channels, and the recording has {}",
                                                  stem->channels(), recording.channels()));
    }
    if (stem->rateHz() == recording.rateHz() && stem->channels() == recording.channels() &&
        stem->length() == recording.length()) {
        return stem;
    }
    const FfmpegObject<SwrContext> resampler = resamplerFor(*stem, recording);
    auto result =
        std::make_shared<Recording>(recording.rateHz(), recording.channels(), Origin{stem->path()});
    for (Index first = 0; result->length() < recording.length(); first += samplesAtOnce) {
        progress.report(1);
        const AudioBlock block = stem->read({first, first + samplesAtOnce});
        const int room = FFMPEG(swr_get_out_samples)(resampler.get(), samplesAtOnce);
        std::vector<float> interleaved(Index{room} * recording.channels());
        auto* out = reinterpret_cast<std::uint8_t*>(interleaved.data());
        const Index made =
            FFMPEG(swr_convert)(resampler.get(), &out, room, planesOf(block).data(), samplesAtOnce);
        if (made < 0) {
            throw std::bad_alloc();
        }
        interleaved.resize(std::min(made, recording.length() - result->length()) *
                           recording.channels());
        result->append(interleaved);
    }
    // Another version of FFmpeg may resample differently.
    result->setFingerprint(std::stoull(stem->fingerprint(), nullptr, 16));
    return result;
}

} // namespace

RecordingPtr readStem(const std::filesystem::path& path, const Recording& recording,
                      const Progress& progress)
{
    return conformed(readRecording(path, progress), recording, progress);
}

std::vector<RecordingPtr> readStems(const std::filesystem::path& folder, const Recording& recording,
                                    const Progress& progress)
{
    const std::vector<std::filesystem::path> paths = recordingsIn(folder);
    if (paths.size() > mostStems) {
        throw FileError(folder, std::format("holds {} recordings, and the limit is {} stems",
                                            paths.size(), mostStems));
    }
    std::vector<RecordingPtr> stems;
    for (Index number = 0; const std::filesystem::path& path : paths) {
        const RecordingPtr stem = readRecording(path, progress.step(number++, std::ssize(paths)));
        if (stem->fingerprint() != recording.fingerprint()) {
            stems.push_back(conformed(stem, recording, progress.part(0, 0)));
        }
    }
    if (stems.empty()) {
        throw FileError(folder, "holds only the recording itself, and no stems");
    }
    return stems;
}

} // namespace stemma
