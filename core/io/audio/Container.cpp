#include "core/io/audio/Container.h"

#include "core/base/Errors.h"
#include "core/io/audio/Decoder.h"

#include <cinttypes>
#include <cmath>
#include <format>
#include <ranges>
#include <set>

namespace stemma {
namespace {

/// A broadcast can hold several programmes, each with a picture and a clock of its own.
bool shareProgramme(AVFormatContext* format, const AVStream& one, const AVStream& other)
{
    return FFMPEG(av_find_program_from_stream)(format, nullptr, one.index) ==
           FFMPEG(av_find_program_from_stream)(format, nullptr, other.index);
}

/// What differs between two mono tracks that are versions, and not microphones.
auto kindOf(const AVStream& track)
{
    constexpr int roles = AV_DISPOSITION_DUB | AV_DISPOSITION_COMMENT | AV_DISPOSITION_KARAOKE |
                          AV_DISPOSITION_HEARING_IMPAIRED | AV_DISPOSITION_VISUAL_IMPAIRED;
    const AVCodecParameters& codec = *track.codecpar;
    return std::tuple(codec.codec_id, codec.sample_rate, codec.ch_layout.nb_channels,
                      std::string_view(tagOf(track.metadata, "language", "und")),
                      track.disposition & roles);
}

bool isMovingPicture(const AVStream& stream)
{
    // An audiobook has a picture for each chapter.
    constexpr int stills = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream.disposition & stills) == 0;
}

} // namespace

Container::Container(const OpenFile& file, const std::vector<int>& chosen)
    : m_file(file), m_demuxer(file)
{
    // Its packets are whole frames already, and a parser would hide the bytes that were skipped.
    m_format->flags |= is("aac") ? AVFMT_FLAG_NOPARSE : 0;
    m_demuxer.lookIntoStreams();
    chooseTracks(chosen);
    if (is("ogg")) {
        m_ogg.emplace(file);
    }
    const bool mayBeJoined = isAnyOf({"mpegts", "mpeg"});
    if (mayBeJoined) {
        m_retiming = retimingOverJoins(hasPicture() ? *m_picture : *m_track);
    } else if (is("avi")) {
        m_retiming = retimingByIndex(*m_format);
    } else {
        m_retiming = lacksPages() ? retimingByPages(*m_track) : std::make_unique<Retiming>();
    }
    // Where only the whole file has a length, its end can lie in any track.
    if (m_track->duration != AV_NOPTS_VALUE) {
        for (AVStream* stream : m_demuxer.streams()) {
            const bool isRead =
                std::ranges::contains(m_tracks, stream) ||
                (stream == m_picture && (mayBeJoined || stream->duration == AV_NOPTS_VALUE));
            stream->discard = isRead ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        }
    }
}

void Container::chooseTracks(const std::vector<int>& chosen)
{
    m_track = m_demuxer.mainSound();
    if (m_track == nullptr) {
        throw FileError(m_file.path(), "holds no sound track");
    }
    takeTracks(chosen);
    const bool isMono = m_track->codecpar->ch_layout.nb_channels == 1;
    for (const AVStream* stream : m_demuxer.streams()) {
        if (!shareProgramme(m_format, *stream, *m_track)) {
            continue;
        }
        // One place is kept for the main track.
        if (chosen.empty() &&
            (stream == m_track ||
             (isMono && kindOf(*stream) == kindOf(*m_track) &&
              std::ssize(m_tracks) + (stream->index < m_track->index ? 1 : 0) < mostChannels))) {
            m_tracks.push_back(stream);
        }
        if (!hasPicture() && isMovingPicture(*stream)) {
            m_picture = stream;
        }
    }
}

void Container::takeTracks(const std::vector<int>& chosen)
{
    const std::vector<const AVStream*> all = soundTracks();
    const auto shapeOf = [](const AVStream* track) {
        return std::pair(track->codecpar->sample_rate, track->codecpar->ch_layout.nb_channels);
    };
    for (const int number : std::set(std::from_range, chosen)) {
        if (number < 1 || number > std::ssize(all)) {
            throw FileError(m_file.path(),
                            std::format("has no sound track {}, but only {}", number, all.size()));
        }
        m_tracks.push_back(all[number - 1]);
        m_track = m_demuxer.streams()[m_tracks.front()->index];
        if (shapeOf(m_tracks.back()) != shapeOf(m_track)) {
            throw FileError(m_file.path(), "has sound tracks that differ in their rate or their "
                                           "channels, so those cannot be read together");
        }
    }
}

std::vector<const AVStream*> Container::soundTracks() const
{
    return {std::from_range, m_demuxer.streams() | std::views::filter(isSound)};
}

bool Container::isAnyOf(std::initializer_list<std::string_view> names) const
{
    return std::ranges::any_of(names, [this](std::string_view name) { return is(name); });
}

double Container::likelySeconds() const
{
    const double seconds = m_track->duration != AV_NOPTS_VALUE
                               ? secondsOf(m_track->duration, *m_track)
                               : static_cast<double>(m_format->duration) / AV_TIME_BASE;
    // A captured Ogg stream starts late, and FFmpeg counts the time before that.
    const bool countsFromZero =
        is("ogg") && m_track->codecpar->codec_id == AV_CODEC_ID_OPUS && m_track->start_time > 0;
    return std::max(seconds - (countsFromZero ? secondsOf(m_track->start_time, *m_track) : 0), 0.0);
}

Packet Container::read()
{
    while (true) {
        Packet packet = m_retiming->take(m_hasEnded);
        if (packet || m_hasEnded) {
            return packet;
        }
        readMore();
    }
}

void Container::readMore()
{
    Packet packet = allocated(FFMPEG(av_packet_alloc)());
    if (const int status = m_demuxer.read(*packet); status < 0) {
        m_hasEnded = true;
        m_endsInError = m_endsInError || status != AVERROR_EOF;
        return;
    }
    const AVStream* stream = m_demuxer.streams()[packet->stream_index];
    const double end = packet->pts == AV_NOPTS_VALUE
                           ? 0
                           : secondsOf(packet->pts, *stream) + secondsOf(packet->duration, *stream);
    m_endSeconds = std::max(m_endSeconds, end);
    if (stream == m_picture) {
        ++m_pictures;
        m_pictureEndSeconds = std::max(m_pictureEndSeconds, end);
        m_retiming->addPicture(*packet);
    } else if (std::ranges::contains(m_tracks, stream)) {
        // AU is read in blocks of a fixed size, so the last is always short.
        m_endsInError = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !is("au");
        if (packet->size > 0) {
            m_retiming->addSound(std::move(packet));
        }
    }
}

bool Container::wasCutShort(double lostSeconds) const
{
    // The last picture of a video may state no duration.
    const double slackSeconds =
        m_track->duration == AV_NOPTS_VALUE && m_format->nb_streams > 1 ? 1 : 0.1;
    if (m_ogg) {
        return !m_ogg->endsOnLastPage;
    }
    // FFmpeg guesses the lengths of others from their sizes, and ASF's include a delay.
    const bool stated =
        m_format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM && !is("asf");
    return m_endsInError || (stated && m_endSeconds > 0 &&
                             m_endSeconds + lostSeconds < likelySeconds() - slackSeconds);
}

bool Container::statesTimes() const
{
    // Each link of an Ogg chain has a clock of its own.
    if (m_ogg) {
        return lacksPages() || m_ogg->streams <= std::ssize(m_demuxer.streams());
    }
    return isAnyOf({"asf", "avi", "caf", "flac", "flv", "matroska", "mov", "mpeg", "mpegts", "mxf",
                    "tta", "wv"});
}

std::optional<double> Container::startSeconds() const
{
    if (hasPicture()) {
        const auto start = m_retiming->pictureStart();
        const double seconds = start ? secondsOf(*start, *m_picture) : startOf(m_picture);
        // Up to version 5, FFmpeg allowed for the delay of Opus twice, and put off the picture by
        // it.
        const bool isPutOff = is("matroska") && m_track->codecpar->codec_id == AV_CODEC_ID_OPUS &&
                              seconds == -startOf(m_track);
        return isPutOff ? 0 : seconds;
    }
    // Matroska puts a codec's delay before time 0.
    if ((is("matroska") && startOf(m_track) < 0) || (m_ogg && m_ogg->lostItsStart)) {
        return 0;
    }
    if (m_tracks.size() > 1) {
        return std::ranges::min(m_tracks | std::views::transform(startOf));
    }
    return std::nullopt;
}

double Container::pictureSeconds() const
{
    if (!hasPicture()) {
        return 0;
    }
    constexpr double longestFrameSeconds = 1;
    const auto frames =
        std::max<Index>(m_pictures, FFMPEG(avformat_index_get_entries_count)(m_picture));
    const double seconds = m_picture->discard == AVDISCARD_ALL
                               ? secondsOf(m_picture->duration, *m_picture)
                               : m_pictureEndSeconds - *startSeconds();
    return std::clamp(seconds, 0.0, static_cast<double>(frames) * longestFrameSeconds);
}

Index Container::paddingOf(const AVStream& track, double endSeconds, Index decodedSamples,
                           int rateHz) const
{
    if (!is("mov")) {
        return 0;
    }
    // Encoders add up to a frame, and the priming of another. More is a length that is wrong.
    const auto plausible = [](Index samples) {
        return samples > 0 && samples <= 4096 ? samples : 0;
    };
    const auto beyond = [&](double seconds) {
        return plausible(std::llround(std::clamp(endSeconds - seconds, 0.0, 1.0) * rateHz));
    };
    // Apple's encoders state it in a tag: 0, the priming, the padding, and the length between.
    std::uint64_t length = 0;
    if (std::sscanf(tagOf(m_format->metadata, "iTunSMPB", ""), "%*x %*x %*x %12" SCNx64, &length) ==
            1 &&
        plausible(decodedSamples - static_cast<Index>(length)) > 0) {
        return decodedSamples - static_cast<Index>(length);
    }
    // The edit list counts in the movie's coarse units. The track's own table is exact, but FFmpeg
    // keeps only the lesser of the two lengths.
    const Demuxer unedited(m_file, false);
    const AVIndexEntry* first =
        FFMPEG(avformat_index_get_entry)(m_demuxer.streams()[track.index], 0);
    if (first == nullptr || track.index >= std::ssize(unedited.streams())) {
        return 0;
    }
    const std::int64_t whole = unedited.streams()[track.index]->duration;
    const double tableEnd = secondsOf(first->timestamp, track) + secondsOf(whole, track);
    const double editEnd = secondsOf(track.duration, track);
    constexpr double coarsestUnitSeconds = 1.0 / 600;
    return beyond(track.duration < whole && editEnd < tableEnd - coarsestUnitSeconds ? editEnd
                                                                                     : tableEnd);
}

} // namespace stemma
