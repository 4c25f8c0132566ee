#include "core/base/Errors.h"
#include "core/io/audio/Container.h"
#include "core/io/audio/Decoder.h"
#include "core/io/audio/Losses.h"
#include "core/io/audio/Timeline.h"
#include "core/io/audio/TrackDecoder.h"

#include <xxhash.h>

#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

struct Track {
    const AVStream& stream;
    TrackDecoder decoder;
    Losses losses;
    /// From its first block on.
    std::optional<Timeline> timeline = {};

    Index decodedSamples = 0;
    double endSeconds = 0;
    /// The timestamp at the end of its last packet.
    std::int64_t packetEnd = 0;
    /// Where in the file its last sound was.
    Index position = 0;
    /// Of the packets since then, which could not be decoded.
    Index failedBytes = 0;
};

class FfmpegDecoder : public Decoder {
public:
    FfmpegDecoder(const OpenFile& file, const std::vector<int>& chosen)
        : m_file(file), m_container(file, chosen)
    {
        const bool isBareStream =
            m_container.isAnyOf({"aac", "ac3", "dts", "eac3", "loas", "mp3", "wav"});
        const auto trackCount = static_cast<int>(m_container.tracks().size());
        m_shape.channels =
            trackCount > 1 ? m_container.mainTrack().codecpar->ch_layout.nb_channels : 0;
        for (const AVStream* stream : m_container.tracks()) {
            // A damaged frame of these would otherwise come out as loud noise.
            const bool checksCrc =
                std::ranges::contains(std::array{AV_CODEC_ID_FLAC, AV_CODEC_ID_WAVPACK,
                                                 AV_CODEC_ID_TTA, AV_CODEC_ID_TAK, AV_CODEC_ID_APE},
                                      stream->codecpar->codec_id);
            m_tracks.push_back({*stream, TrackDecoder(*stream, checksCrc, m_shape, file.path()),
                                Losses(isBareStream)});
        }
        while (m_shape.rateHz == 0 && !m_hasEnded) {
            decodeMore();
        }
        if (m_shape.rateHz == 0) {
            throw FileError(file.path(), badPackets() > 0 ? "is damaged: none of it can be decoded"
                                                          : "holds no samples");
        }
        const int channels = m_shape.channels * trackCount;
        m_header = {m_shape.rateHz, channels, samplesOf(m_container.likelySeconds()),
                    m_container.origin(m_shape.rateHz, channels)};
        m_header.origin.chosenTracks = chosen;
    }

    std::span<float> next() override
    {
        // A track that has stopped must not make the others pile up.
        constexpr Index mostHeldValues = 1 << 24;
        const Index wanted = std::max<Index>(valuesPerRead / m_header.channels, 1);
        while (!m_hasEnded && std::ranges::min(each(&Timeline::ready)) < wanted &&
               std::ranges::max(each(&Timeline::held)) * m_header.channels < mostHeldValues) {
            decodeMore();
        }
        const Index samples = std::min(wanted, std::ranges::max(each(&Timeline::ready)));
        m_buffer.assign(samples * m_header.channels, 0);
        for (Index track = 0; samples > 0 && track < std::ssize(m_tracks); ++track) {
            Timeline& timeline = timelineOf(m_tracks[track]);
            timeline.padTo(samples);
            timeline.take(samples, std::span(m_buffer).subspan(track * m_shape.channels),
                          m_header.channels);
        }
        return m_buffer;
    }

    Ending ending() const override
    {
        const auto main = std::ranges::find(m_tracks, m_container.mainTrack().index,
                                            [](const Track& track) { return track.stream.index; });
        Ending ending{damageWarnings(*main)};
        for (const Track& track : m_tracks) {
            std::vector warnings = track.timeline->warnings();
            if (track.decoder.changesShape()) {
                warnings.emplace_back("its rate or channels change midway; all of it is "
                                      "converted to those that it starts with");
            }
            for (const std::string& warning : warnings) {
                if (!std::ranges::contains(ending.warnings, warning)) {
                    ending.warnings.push_back(warning);
                }
            }
            if (const std::uint64_t hash = track.decoder.packetHash(); track.decoder.isLossy()) {
                ending.codedHash =
                    ending.codedHash ? XXH3_64bits_withSeed(&hash, sizeof(hash), *ending.codedHash)
                                     : hash;
            }
        }
        if (const std::size_t all = m_container.soundTracks().size();
            all > m_tracks.size() && m_header.origin.chosenTracks.empty()) {
            ending.warnings.push_back(std::format(
                "it has {} sound tracks; only {} read", all,
                m_tracks.size() == 1 ? "the main one is"
                                     : std::format("{} mono ones of a kind are", m_tracks.size())));
        }
        ending.placement = main->timeline->placement();
        ending.placement.firstChannel = static_cast<int>(main - m_tracks.begin());
        return ending;
    }

private:
    std::vector<Index> each(Index (Timeline::*count)() const) const
    {
        return m_tracks | std::views::transform([=](const Track& track) {
                   return track.timeline ? (*track.timeline.*count)() : 0;
               }) |
               std::ranges::to<std::vector>();
    }

    Index samplesOf(double seconds) const
    {
        constexpr double farthest = 1e15;
        return std::llround(std::clamp(seconds * m_shape.rateHz, -farthest, farthest));
    }

    int badPackets() const
    {
        return std::ranges::fold_left(m_tracks, 0, [](int sum, const Track& track) {
            return sum + track.losses.badPackets();
        });
    }

    void decodeMore()
    {
        const Packet packet = m_container.read();
        m_hasEnded = !packet;
        for (Track& track : m_tracks) {
            if (m_hasEnded) {
                finish(track);
            } else if (track.stream.index == packet->stream_index) {
                decode(track, packet.get());
            }
        }
    }

    void decode(Track& track, const AVPacket* packet)
    {
        if (packet != nullptr && m_container.is("aac")) {
            track.losses.addSkipped(m_file, *packet);
        }
        const Index before = track.decodedSamples;
        const bool isWhole =
            track.decoder.decode(packet, [&](std::vector<float> interleaved, const AVFrame& frame) {
                place(track, std::move(interleaved), frame.pts, packet ? packet->pos : -1);
            });
        if (packet != nullptr) {
            track.failedBytes += isWhole ? 0 : packet->size;
            track.losses.add(*packet, isWhole, track.decodedSamples - before,
                             samplesOf(secondsOf(packet->duration, track.stream)));
            track.packetEnd = av_sat_add64(packet->pts, packet->duration);
        }
    }

    void place(Track& track, std::vector<float> interleaved, std::int64_t time, Index position)
    {
        const double seconds =
            time != AV_NOPTS_VALUE ? secondsOf(time, track.stream) : track.endSeconds;
        if (std::exchange(m_isAtStart, false) && m_statesTimes) {
            m_startSeconds =
                m_container.startSeconds().or_else([&] { return startBefore(seconds, track); });
        }
        const Index samples = std::ssize(interleaved) / m_shape.channels;
        Timeline::Block block{std::move(interleaved), {}, track.failedBytes > 0};
        if (!m_statesTimes) {
            block.timestamp = track.decodedSamples + track.losses.lostSamples();
        } else if (time != AV_NOPTS_VALUE) {
            block.timestamp = samplesOf(seconds - m_startSeconds.value_or(0));
        }
        block.vouchedGap = vouchedGap(track, position);
        timelineOf(track).add(std::move(block));
        track.decodedSamples += samples;
        track.endSeconds = seconds + static_cast<double>(samples) / m_shape.rateHz;
        track.position = std::max(track.position, position);
        track.failedBytes = 0;
    }

    /// The track's own start, if what could not be decoded is large enough to have held the time
    /// before the first sound. Otherwise the file was cut out of a longer one.
    std::optional<double> startBefore(double firstSeconds, const Track& track) const
    {
        const double start = m_container.is("flac") ? 0 : startOf(&track.stream);
        const double share =
            static_cast<double>(track.failedBytes) / static_cast<double>(m_file.size());
        const double gap = firstSeconds - start;
        return gap > 0 && gap < bitRateSpread * share * m_container.likelySeconds()
                   ? std::optional(start)
                   : std::nullopt;
    }

    /// A gap is borne out by a picture that goes on, or by the bytes that were passed over.
    Index vouchedGap(const Track& track, Index position) const
    {
        const Index placed = track.timeline ? track.timeline->length() : 0;
        const double share = static_cast<double>(position - track.position) /
                             static_cast<double>(std::max<Index>(track.position, 1));
        return std::max(samplesOf(m_container.pictureSeconds()) - placed,
                        samplesOf(bitRateSpread * share *
                                  static_cast<double>(track.decodedSamples) / m_shape.rateHz));
    }

    Timeline& timelineOf(Track& track) const
    {
        if (!track.timeline) {
            const double tickSeconds = m_statesTimes ? av_q2d(track.stream.time_base) : 1;
            Timeline::Rules rules{.rateHz = m_shape.rateHz,
                                  .channels = m_shape.channels,
                                  .startsAtZero = m_startSeconds.has_value(),
                                  .hasPicture = m_container.hasPicture(),
                                  .tick = samplesOf(std::min(tickSeconds, 0.001))};
            // An early start never takes all of the sound, nor more than a minute.
            const double likely = m_container.likelySeconds();
            rules.longestEarlyStart = samplesOf(likely > 0 ? std::min(0.9 * likely, 60.0) : 1);
            if (m_container.is("asf")) {
                // It stamps packets of many frames, and only roughly.
                rules.leastStepSeconds = 0.1;
            }
            track.timeline.emplace(rules);
        }
        return *track.timeline;
    }

    void finish(Track& track)
    {
        decode(track, nullptr);
        if (m_shape.rateHz == 0) {
            return;
        }
        if (endsInDamage(track)) {
            place(track, {}, track.packetEnd, -1);
        }
        if (track.decoder.isLossy()) {
            timelineOf(track).trimEnd(m_container.paddingOf(track.stream, track.endSeconds,
                                                            track.decodedSamples, m_shape.rateHz));
        }
        timelineOf(track).flush();
    }

    /// Where an index gives each packet's time, damage at the end has a length too.
    bool endsInDamage(const Track& track) const
    {
        return track.losses.lastPacketIsBad() && m_container.is("mov") &&
               !m_container.wasCutShort();
    }

    std::vector<std::string> damageWarnings(const Track& main) const
    {
        const Index length = std::ranges::max(each(&Timeline::length));
        const double gapSeconds =
            static_cast<double>(std::ranges::max(each(&Timeline::gapSamples))) / m_shape.rateHz;
        const bool endsBadly = main.losses.lastPacketIsBad() && !endsInDamage(main);
        // A tag after a FLAC file's last frame cannot be decoded either.
        const bool cutShort =
            m_container.wasCutShort(m_statesTimes ? 0 : gapSeconds) ||
            (endsBadly && (!m_container.is("flac") || length != m_header.likelyLength));
        const int places = badPackets() - (endsBadly ? 1 : 0);

        std::vector<std::string> warnings;
        if (gapSeconds > 0) {
            warnings.push_back(silenceWarning(gapSeconds, places > 0 || m_container.lacksPages()));
        } else if (places > 0) {
            warnings.push_back(std::format("it is damaged in {} {}, where sound is missing", places,
                                           places == 1 ? "place" : "places"));
        } else if (m_container.lacksPages()) {
            warnings.emplace_back("it is damaged, and sound is missing");
        }
        if (cutShort) {
            warnings.emplace_back(cutShortWarning);
        }
        return warnings;
    }

    const OpenFile& m_file;
    Container m_container;
    bool m_statesTimes = m_container.statesTimes();
    TrackDecoder::Shape m_shape;
    std::vector<Track> m_tracks;
    std::vector<float> m_buffer;
    bool m_isAtStart = true;
    bool m_hasEnded = false;
    std::optional<double> m_startSeconds;
};

} // namespace

std::unique_ptr<Decoder> ffmpegDecoder(const OpenFile& file, const std::vector<int>& tracks)
{
    return std::make_unique<FfmpegDecoder>(file, tracks);
}

} // namespace stemma
