#include "core/io/audio/Retiming.h"

#include "core/base/Range.h"

#include <map>

namespace stemma {
namespace {

/// Sums of such timestamps cannot overflow.
bool isTimed(const AVPacket& packet)
{
    constexpr Index largest = Index{1} << 52;
    return packet.pts > -largest && packet.pts < largest;
}

void shift(AVPacket& packet, Index ticks)
{
    if (isTimed(packet)) {
        packet.pts += ticks;
    }
}

class OverJoins : public Retiming {
public:
    explicit OverJoins(const AVStream& leader)
        : m_leader(leader.index), m_ticksPerSecond(av_q2d(av_inv_q(leader.time_base)))
    {
    }

    void addSound(Packet packet) override
    {
        if (packet->stream_index == m_leader) {
            lead(*packet);
        }
        Retiming::addSound(std::move(packet));
    }

    void addPicture(const AVPacket& packet) override
    {
        if (m_leaderPackets < reorderedPictures && m_joins == 0 && isTimed(packet)) {
            m_pictureStart = std::min(m_pictureStart.value_or(packet.pts), packet.pts);
        }
        lead(packet);
    }

    std::optional<std::int64_t> pictureStart() const override { return m_pictureStart; }

private:
    /// A camera stores its first pictures after a later one, which they are coded from.
    static constexpr Index reorderedPictures = 4;

    struct Follower {
        std::optional<Index> last;
        Index joins = 0;
        Index offset = 0;
    };

    bool jumps(std::optional<Index> from, Index to) const
    {
        // The bound that FFmpeg's own program has. A shorter jump is a stretch that was lost.
        constexpr double longestLossSeconds = 10;
        constexpr double reorderingSeconds = 0.5;
        const double seconds = static_cast<double>(to - from.value_or(to)) / m_ticksPerSecond;
        return seconds < -reorderingSeconds || seconds > longestLossSeconds;
    }

    /// Whether enough bytes were passed over to have held the time up to this packet.
    bool followsDamage(const AVPacket& packet, Index time) const
    {
        const auto ticks = static_cast<double>(time - *m_last);
        return ticks > 0 && m_elapsed > 0 &&
               4 * static_cast<double>(packet.pos - m_lastPosition) / ticks >
                   static_cast<double>(m_lastPosition) / static_cast<double>(m_elapsed);
    }

    void lead(const AVPacket& packet)
    {
        ++m_leaderPackets;
        const Index time = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
        if (time == AV_NOPTS_VALUE) {
            return;
        }
        if (jumps(m_last, time) && !followsDamage(packet, time)) {
            m_offset += *m_last + m_lastDuration - time;
            ++m_joins;
        } else {
            m_elapsed += time - m_last.value_or(time);
        }
        m_lastDuration = packet.duration > 0 ? packet.duration : m_lastDuration;
        m_lastPosition = std::max(m_lastPosition, packet.pos);
        m_last = time;
    }

    bool mustWait() const override
    {
        const AVPacket& first = *queue().front();
        const auto track = m_followers.find(first.stream_index);
        if (track == m_followers.end()) {
            return m_leaderPackets < reorderedPictures;
        }
        return isTimed(first) && jumps(track->second.last, first.pts) &&
               track->second.joins == m_joins;
    }

    void finish(AVPacket& packet) override
    {
        Follower& track = m_followers[packet.stream_index];
        if (!isTimed(packet)) {
            return;
        }
        if (jumps(track.last, packet.pts)) {
            track.joins = m_joins;
            track.offset = m_offset;
        }
        track.last = packet.pts;
        shift(packet, track.offset);
    }

    int m_leader;
    double m_ticksPerSecond;
    std::map<int, Follower> m_followers;
    std::optional<std::int64_t> m_pictureStart;

    /// The leader's.
    Index m_leaderPackets = 0;
    std::optional<Index> m_last;
    Index m_lastDuration = 0;
    Index m_lastPosition = 0;
    Index m_elapsed = 0;
    Index m_joins = 0;
    Index m_offset = 0;
};

class ByPages : public Retiming {
public:
    explicit ByPages(const AVStream& track) : m_track(track) {}

    void addSound(Packet packet) override
    {
        if (!queue().empty() && isTimed(*packet) && isTimed(*queue().back()) &&
            packet->stream_index == queue().back()->stream_index) {
            const AVPacket& last = *queue().back();
            const Index gap = packet->pts - last.pts - last.duration;
            for (const Packet& earlier : queue()) {
                shift(*earlier, earlier->pos == last.pos ? std::max<Index>(gap, 0) : 0);
            }
        }
        Retiming::addSound(std::move(packet));
    }

private:
    bool mustWait() const override { return queue().front()->pos == queue().back()->pos; }

    /// Nothing follows the last page, but the track's length tells where it ends.
    void finish(AVPacket& packet) override
    {
        const AVPacket& last = queue().empty() ? packet : *queue().back();
        if (!m_lastGap && last.pos == packet.pos && isTimed(last) && m_track.duration > 0) {
            // FFmpeg may have stretched the very last packet to reach that end.
            const Index duration = std::min(last.duration, packet.duration);
            const Index end = m_track.duration + std::max<Index>(m_track.start_time, 0);
            const Index gap = end - last.pts - duration;
            m_lastGap = gap > 4 * duration ? gap : 0;
        }
        shift(packet, m_lastGap.value_or(0));
    }

    std::optional<Index> m_lastGap;
    const AVStream& m_track;
};

class ByIndex : public Retiming {
public:
    explicit ByIndex(AVFormatContext& format) : m_format(format) {}

private:
    struct Track {
        int nextEntry = 0;
        Index offset = 0;
    };

    static std::optional<AVIndexEntry> entryOf(AVStream* stream, int number)
    {
        const AVIndexEntry* entry = FFMPEG(avformat_index_get_entry)(stream, number);
        return entry != nullptr ? std::optional(*entry) : std::nullopt;
    }

    /// The index counts bytes, where all samples have one size.
    static Index entryUnitsPerTick(AVStream* stream)
    {
        const auto first = entryOf(stream, 0);
        const auto second = entryOf(stream, 1);
        const bool countsBytes = second && second->timestamp - first->timestamp == first->size;
        return countsBytes ? std::max(stream->codecpar->block_align, 1) : 1;
    }

    void finish(AVPacket& packet) override
    {
        constexpr Index chunkHeaderBytes = 8;
        AVStream* stream = m_format.streams[packet.stream_index];
        Track& track = m_tracks[packet.stream_index];
        std::optional<AVIndexEntry> own;
        int passed = 0;
        for (auto entry = entryOf(stream, track.nextEntry); entry && entry->pos <= packet.pos;
             entry = entryOf(stream, ++track.nextEntry)) {
            own = entry;
            ++passed;
        }
        if (passed > 1 && isTimed(packet) && packet.pos - own->pos <= chunkHeaderBytes) {
            const Index offset = own->timestamp / entryUnitsPerTick(stream) - packet.pts;
            // A packet that spans several chunks passes some too, but is less than itself out.
            track.offset = offset - track.offset >= packet.duration ? offset : track.offset;
        }
        shift(packet, track.offset);
    }

    AVFormatContext& m_format;
    std::map<int, Track> m_tracks;
};

} // namespace

Packet Retiming::take(bool fileHasEnded)
{
    // Over 10 s of a usual track, and more than an Ogg page holds.
    constexpr std::size_t mostWaiting = 512;
    if (m_queue.empty() || (!fileHasEnded && m_queue.size() < mostWaiting && mustWait())) {
        return nullptr;
    }
    Packet packet = std::move(m_queue.front());
    m_queue.pop_front();
    finish(*packet);
    return packet;
}

std::unique_ptr<Retiming> retimingOverJoins(const AVStream& leader)
{
    return std::make_unique<OverJoins>(leader);
}

std::unique_ptr<Retiming> retimingByPages(const AVStream& track)
{
    return std::make_unique<ByPages>(track);
}

std::unique_ptr<Retiming> retimingByIndex(AVFormatContext& format)
{
    return std::make_unique<ByIndex>(format);
}

} // namespace stemma
