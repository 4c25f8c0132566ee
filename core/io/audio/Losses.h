#pragma once

#include "core/io/audio/Ffmpeg.h"
#include "core/io/files/OpenFile.h"

namespace stemma {

/// Counts the packets of a track that could not be decoded, and reckons how much sound they held,
/// for formats that have no timestamps to tell it.
class Losses {
public:
    /// In a bare stream, such as MP3, the packets are only guesses, and damage runs them together.
    explicit Losses(bool isBareStream) : m_isBareStream(isBareStream) {}

    /// With the samples that the packet gave, and those that it claims to hold.
    void add(const AVPacket& packet, bool wasDecoded, Index samples, Index statedSamples);
    /// Before that, where the demuxer passes over what is no packet.
    void addSkipped(const OpenFile& file, const AVPacket& packet);

    int badPackets() const { return m_badPackets; }
    bool lastPacketIsBad() const { return m_badPackets > 0 && m_packetsSinceBad == 0; }
    /// Exact at a constant bit rate. Otherwise a bare stream goes by its mean rate so far.
    Index lostSamples() const;

private:
    bool holdsNoSound(const AVPacket& packet);
    double samplesIn(Index bytes) const;

    bool m_isBareStream;
    int m_badPackets = 0;
    Index m_packetsSinceBad = 0;
    double m_lostSamples = 0;
    Index m_nextPosition = 0;
    /// What is still to come of a tag.
    Index m_tagBytes = 0;

    /// Of the packets that were whole.
    Index m_bytes = 0;
    Index m_packets = 0;
    Index m_lastSamples = 0;
    /// The least and the greatest.
    Range m_sizes{std::numeric_limits<Index>::max(), 0};
};

} // namespace stemma
