#include "core/document/project/FirstReading.h"

#include "core/io/audio/Decoder.h"
#include "core/io/audio/Demuxer.h"
#include "core/io/audio/SoundFile.h"
#include "core/io/audio/TrackDecoder.h"

#include <xxhash.h>

#include <format>

namespace stemma {
namespace {

/// Counts and hashes samples, as a Recording does, and keeps none.
class Tally {
public:
    Tally(Index savedLength, const Progress& progress)
        : m_savedLength(savedLength), m_progress(progress)
    {
        if (XXH3_64bits_reset(m_hash.get()) != XXH_OK) {
            throw std::bad_alloc();
        }
    }

    /// Then it cannot be the project's recording.
    bool isTooLong() const { return m_length > 2 * m_savedLength + valuesPerRead; }

    void addSound(std::span<float> interleaved, int channels)
    {
        silenceNonFinite(interleaved);
        const Index samples = std::ssize(interleaved) / channels;
        m_placement.add({m_decoded, m_length, samples});
        m_decoded += samples;
        add(interleaved, channels);
    }

    void addSilence(Index samples, int channels)
    {
        for (; samples > 0 && !isTooLong(); samples -= valuesPerRead) {
            add(std::vector<float>(std::min(samples, valuesPerRead) * channels), channels);
        }
    }

    FirstReading result(int channels, std::optional<std::uint64_t> packetHash = {}) const
    {
        return {std::format("{:016x}", packetHash.value_or(XXH3_64bits_digest(m_hash.get()))),
                m_length, channels, m_placement};
    }

private:
    void add(std::span<const float> interleaved, int channels)
    {
        XXH3_64bits_update(m_hash.get(), interleaved.data(), interleaved.size_bytes());
        m_length += std::ssize(interleaved) / channels;
        m_progress.report(std::min(m_length, m_savedLength), m_savedLength);
    }

    Index m_savedLength;
    const Progress& m_progress;
    Owned<XXH3_state_t, XXH3_freeState> m_hash{XXH3_createState()};
    Placement m_placement;
    Index m_decoded = 0;
    Index m_length = 0;
};

/// It took some chunks after the sound for more of it, and left out a damaged page of Vorbis.
std::optional<FirstReading> bySndfile(const OpenFile& file, const Recording& recording,
                                      Index savedLength, const Progress& progress)
{
    SF_INFO info{};
    SoundFile sound = openSound(file.descriptor(), SFM_READ, info);
    if (sound && recording.origin().isPatchable && savedLength > recording.length()) {
        sound =
            BareSamples::of(sound.get(), info, file.descriptor()).open(file.descriptor(), SFM_READ);
    } else if ((info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_VORBIS) {
        return std::nullopt;
    }
    Tally tally(savedLength, progress);
    std::vector<float> buffer(valuesPerRead / info.channels * info.channels);
    while (const Index samples =
               sf_readf_float(sound.get(), buffer.data(), std::ssize(buffer) / info.channels)) {
        tally.addSound(std::span(buffer).first(samples * info.channels), info.channels);
    }
    return tally.result(info.channels);
}

/// The main track alone, end to end. Only in FLAC did it go by timestamps, even by wrong ones.
std::optional<FirstReading> byFfmpeg(const OpenFile& file, Index savedLength,
                                     const Progress& progress)
{
    Demuxer demuxer(file);
    demuxer.lookIntoStreams();
    const AVStream* track = demuxer.mainSound();
    if (track == nullptr) {
        return std::nullopt;
    }
    for (AVStream* stream : demuxer.streams()) {
        stream->discard = stream == track ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
    const bool isFlac = demuxer.is("flac");
    TrackDecoder::Shape shape;
    TrackDecoder decoder(*track, isFlac, shape, file.path());
    Tally tally(savedLength, progress);
    Index next = 0;
    const auto take = [&](std::vector<float> interleaved, const AVFrame& frame) {
        constexpr Index longestGapSeconds = 60;
        const Index time = isFlac && frame.pts != AV_NOPTS_VALUE ? frame.pts : next;
        if ((next > 0 || time < shape.rateHz) && time - next < longestGapSeconds * shape.rateHz) {
            tally.addSilence(time - next, shape.channels);
        }
        next = time + frame.nb_samples;
        tally.addSound(interleaved, shape.channels);
    };
    const auto packet = allocated(FFMPEG(av_packet_alloc)());
    while (!tally.isTooLong() && demuxer.read(*packet) == 0) {
        if (packet->stream_index == track->index && packet->size > 0) {
            decoder.decode(packet.get(), take);
        }
    }
    decoder.decode(nullptr, take);
    return tally.result(shape.channels,
                        decoder.isLossy() ? std::optional(decoder.packetHash()) : std::nullopt);
}

} // namespace

std::optional<FirstReading> firstReadingOf(const Recording& recording, Index savedLength,
                                           const Progress& progress)
{
    // A pipe can be read only once.
    if (std::error_code error; !is_regular_file(recording.path(), error)) {
        return std::nullopt;
    }
    const OpenFile file = OpenFile::toRead(recording.path());
    std::optional<FirstReading> reading = bySndfile(file, recording, savedLength, progress);
    const bool isByTimestamps = !recording.placement().runs.empty();
    return isByTimestamps && (!reading || reading->length != savedLength)
               ? byFfmpeg(file, savedLength, progress)
               : reading;
}

} // namespace stemma
