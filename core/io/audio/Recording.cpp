#include "core/io/audio/Recording.h"

#include "core/base/Memory.h"
#include "core/io/audio/Interleave.h"

#include <xxhash.h>

#include <format>
#include <mdspan>
#include <utility>

namespace stemma {

Index Recording::memoryBudget()
{
    return std::min(Index{256} << 20, availableMemory() / 8);
}

Recording::Recording(int rateHz, int channels, Origin origin, Index memoryBytes)
    : m_rateHz(rateHz), m_channels(channels), m_origin(std::move(origin)),
      m_freeMemoryBytes(memoryBytes), m_dcOffset(rateHz, channels),
      m_hash(XXH3_createState(), XXH3_freeState)
{
    if (XXH3_64bits_reset(m_hash.get()) != XXH_OK) {
        throw std::bad_alloc();
    }
}

RecordingPtr Recording::soFar(Index length) const
{
    // NOLINTNEXTLINE(modernize-make-shared): the constructor is private
    const std::shared_ptr<Recording> part(new Recording(*this));
    part->m_length = std::max(length, m_length);
    part->m_hash = nullptr;
    part->m_fingerprint = 0;
    return part;
}

std::string Recording::fingerprint() const
{
    return std::format("{:016x}",
                       m_fingerprint ? *m_fingerprint : XXH3_64bits_digest(m_hash.get()));
}

double Recording::energyIn(SampleRange range) const
{
    return std::max(m_overview.over(range).energy - m_dcOffset.energyIn(range), 0.0);
}

void Recording::append(const AudioBlock& block)
{
    append(interleave(block));
}

void Recording::append(std::span<const float> interleaved)
{
    Piece piece{{m_length, m_length + std::ssize(interleaved) / m_channels}, {}, m_spilledBytes};
    const Index bytes = std::ssize(std::as_bytes(interleaved));
    if (bytes <= m_freeMemoryBytes) {
        piece.interleaved =
            std::make_shared<const std::vector<float>>(interleaved.begin(), interleaved.end());
        m_freeMemoryBytes -= bytes;
    } else {
        if (!m_spillFile) {
            m_spillFile = std::make_shared<const OpenFile>(OpenFile::scratch(path()));
        }
        m_spillFile->append(std::as_bytes(interleaved));
        m_spilledBytes += bytes;
    }
    m_overview.append(interleaved, m_channels);
    XXH3_64bits_update(m_hash.get(), interleaved.data(), interleaved.size_bytes());
    const Overview::Level level = m_overview.over(piece.range);
    m_peak = std::max(m_peak, level.peak);
    m_dcOffset.append(interleaved, level.energy);
    m_length = piece.range.end;
    m_pieces.push_back(std::move(piece));
}

AudioBlock Recording::read(SampleRange range) const
{
    AudioBlock block(m_channels, range.size());
    auto piece = std::ranges::partition_point(
        m_pieces, [&](const Piece& candidate) { return candidate.range.end <= range.begin; });
    for (; piece != m_pieces.end() && piece->range.begin < range.end; ++piece) {
        const SampleRange part = range.intersection(piece->range);
        const auto unspilled = piece->interleaved ? std::vector<float>() : unspill(*piece, part);
        const Index skipped = (part.begin - piece->range.begin) * m_channels;
        const float* interleaved =
            piece->interleaved ? piece->interleaved->data() + skipped : unspilled.data();
        if (m_channels == 1) {
            std::copy_n(interleaved, part.size(),
                        block.cells().begin() + (part.begin - range.begin));
            continue;
        }
        const std::mdspan samples(interleaved, part.size(), m_channels);
        for (int channel = 0; channel < m_channels; ++channel) {
            const auto out = block.row(channel).subspan(part.begin - range.begin);
            for (Index sample = 0; sample < part.size(); ++sample) {
                out[sample] = samples[sample, channel];
            }
        }
    }
    return block;
}

std::vector<float> Recording::unspill(const Piece& piece, SampleRange part) const
{
    std::vector<float> interleaved(part.size() * m_channels);
    const Index offset = piece.fileOffsetBytes +
                         (part.begin - piece.range.begin) * m_channels * Index{sizeof(float)};
    m_spillFile->read(offset, std::as_writable_bytes(std::span(interleaved)));
    return interleaved;
}

} // namespace stemma
