#include "core/io/audio/Losses.h"

#include "core/io/audio/Decoder.h"

#include <cmath>

namespace stemma {
namespace {

/// Of the tag that the bytes start with, or 0.
Index tagSize(std::string_view bytes)
{
    constexpr Index id3v1Bytes = 128;
    constexpr Index id3v2HeaderBytes = 10;
    constexpr Index apeHeaderBytes = 32;
    const auto numberAt = [&](std::initializer_list<std::size_t> places, Index base) {
        return std::ranges::fold_left(places, Index{0}, [&](Index number, std::size_t place) {
            return number * base +
                   (place < bytes.size() ? static_cast<unsigned char>(bytes[place]) : 0);
        });
    };
    if (bytes.starts_with("ID3")) {
        return id3v2HeaderBytes + numberAt({6, 7, 8, 9}, 128);
    }
    if (bytes.starts_with("APETAGEX")) {
        return apeHeaderBytes + numberAt({15, 14, 13, 12}, 256);
    }
    return startsLikeTag(bytes) ? id3v1Bytes : 0;
}

} // namespace

void Losses::add(const AVPacket& packet, bool wasDecoded, Index samples, Index statedSamples)
{
    const bool isInTag = m_tagBytes > 0;
    m_tagBytes -= isInTag ? packet.size : 0;
    if (isInTag || (!wasDecoded && holdsNoSound(packet))) {
        ++m_packetsSinceBad;
        return;
    }
    m_badPackets += wasDecoded ? 0 : 1;
    m_packetsSinceBad = wasDecoded ? m_packetsSinceBad + 1 : 0;
    // Noise in the damage can pass for a frame, but seldom for one of the constant size.
    constexpr Index suspectPackets = 8;
    const bool isImpostor = m_isBareStream && m_badPackets > 0 &&
                            m_packetsSinceBad < suspectPackets && m_sizes.size() <= 2 &&
                            (packet.size < m_sizes.begin - 2 || packet.size > m_sizes.end + 2);
    if (wasDecoded && (!isImpostor || m_packets == 0)) {
        m_bytes += packet.size;
        ++m_packets;
        m_lastSamples = samples;
        m_sizes = m_sizes.hull({packet.size, packet.size});
    } else if (m_isBareStream) {
        m_lostSamples += samplesIn(packet.size) - static_cast<double>(samples);
    } else {
        const Index held = statedSamples > 0 ? statedSamples : m_lastSamples;
        m_lostSamples += static_cast<double>(std::max<Index>(held - samples, 0));
    }
}

void Losses::addSkipped(const OpenFile& file, const AVPacket& packet)
{
    const Range skipped{std::exchange(m_nextPosition, packet.pos + packet.size), packet.pos};
    if (m_packets > 0 && !skipped.empty() &&
        !startsLikeTag(file.read({skipped.begin, skipped.begin + 8}))) {
        ++m_badPackets;
        m_lostSamples += samplesIn(skipped.size());
    }
}

Index Losses::lostSamples() const
{
    return std::llround(m_lostSamples);
}

/// Files that were joined end to end have their tags among the packets, and some end in zeros. A
/// picture in a tag is cut into many packets.
bool Losses::holdsNoSound(const AVPacket& packet)
{
    const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
    const std::size_t first = bytes.find_first_not_of('\0');
    if (first == std::string_view::npos) {
        return true;
    }
    std::size_t end = first;
    while (end < bytes.size() && tagSize(bytes.substr(end)) > 0) {
        end += tagSize(bytes.substr(end));
    }
    m_tagBytes = static_cast<Index>(end) - packet.size;
    return end > first;
}

double Losses::samplesIn(Index bytes) const
{
    return static_cast<double>(bytes) * static_cast<double>(m_packets * m_lastSamples) /
           static_cast<double>(std::max<Index>(m_bytes, 1));
}

} // namespace stemma
