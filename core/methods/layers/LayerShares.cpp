#include "core/methods/layers/LayerShares.h"

#include <cmath>

namespace stemma {
namespace {

constexpr float codesPerNeper = 16;
constexpr float evenCode = 127.5F;

} // namespace

ShareCode codeOf(const KindShares& shares)
{
    const auto byteOf = [](float one, float other) {
        const float code = evenCode + codesPerNeper * std::log((one + 1e-12F) / (other + 1e-12F));
        return static_cast<unsigned>(std::lrint(std::clamp(code, 0.0F, 255.0F)));
    };
    const auto [voice, background, sound] = shares;
    return static_cast<ShareCode>(byteOf(voice, background + sound) << 8U |
                                  byteOf(sound, background));
}

KindShares sharesOf(ShareCode code)
{
    static const auto shareOfByte = [] {
        std::array<float, 256> shares{};
        for (float byte = 0; float& share : shares) {
            share = 1 / (1 + std::exp((evenCode - byte++) / codesPerNeper));
        }
        return shares;
    }();
    const float voice = shareOfByte[code >> 8U];
    const float sound = shareOfByte[code & 255U];
    return {voice, (1 - voice) * (1 - sound), (1 - voice) * sound};
}

KindShares sharesOfUltrasound(float magnitude, float usual)
{
    constexpr float margin = 1.5F;
    const float background = std::min(1.0F, margin * usual / (magnitude + 1e-30F));
    return {0, background, 1 - background};
}

ShareReader::ShareReader(const FrameGrid& grid, const Bands& bands)
{
    const CellGrid cells(grid.rateHz());
    for (Index band = 0; band < bands.count(); ++band) {
        const auto [first, end] = bands.binsOf(band);
        m_places.push_back(static_cast<float>(
            cells.bandAt(static_cast<double>(first + end - 1) / 2 * grid.binWidthHz())));
        m_heardBands += static_cast<double>(first) * grid.binWidthHz() <= CellGrid::topHz ? 1 : 0;
    }
}

Matrix ShareReader::read(std::span<const ShareCode> frame) const
{
    Matrix shares(kindCount, std::ssize(m_places));
    for (Index band = 0; band < shares.columns(); ++band) {
        const auto lower = static_cast<Index>(m_places[band]);
        const float way = m_places[band] - static_cast<float>(lower);
        const KindShares below = sharesOf(frame[lower]);
        const KindShares above = sharesOf(frame[std::min(lower + 1, CellGrid::bands - 1)]);
        for (int kind = 0; kind < kindCount; ++kind) {
            shares(kind, band) = below[kind] + way * (above[kind] - below[kind]);
        }
    }
    return shares;
}

} // namespace stemma
