#pragma once

#include "core/methods/Methods.h"

namespace stemma {

/// A sound's share of each cell of a spectrogram. Frames with none of it are left out.
class FoundShares {
public:
    /// How far a search's amount goes either way, as a logarithm of the odds.
    static constexpr float widestAmount = 3.5F;
    /// Under these odds, a share is 0 at the usual amount.
    static constexpr float leastLogOdds = -4;

    static constexpr float codesPerNeper = 16;

    /// Frames are added in order. The odds of infinity and of zero hold at any amount.
    void add(Index frame, std::span<const float> logOdds);
    /// Those of the others that lie in these later frames.
    void append(const FoundShares& others, FrameRange later);

    const std::vector<Index>& frames() const { return m_frames; }
    /// For each band, 16 times the logarithm of the odds, plus 128. Empty if it was left out.
    std::span<const std::uint8_t> codesAt(Index frame) const;
    void addCodes(Index frame, std::span<const std::uint8_t> codes);
    /// For each channel, what it adds to all codes. Empty if the channels do not differ.
    std::vector<int> leads;

    Index bytes() const
    {
        return std::ssize(m_codes) + std::ssize(m_frames) * Index{sizeof(Index)};
    }

private:
    std::vector<Index> m_frames;
    std::vector<std::uint8_t> m_codes;
};

/// One component that takes only its share of the sound. So its mask is at most 1, and render()
/// leaves the rest out.
class PointedDecomposition : public Decomposition {
public:
    /// The component describes the sound at an amount of 0, and each activation is the root of its
    /// energy in that frame. A higher amount takes more.
    PointedDecomposition(Fit fit, std::shared_ptr<const FoundShares> shares, Kind kind,
                         float amount);
    /// With nothing found.
    PointedDecomposition(const RecordingPtr& whole, const FrameGrid& frameGrid);

    const FoundShares& shares() const { return *m_shares; }
    float amount() const { return m_amount; }
    DecompositionPtr withAmount(float amount) const;
    /// Whether it takes anything of these samples.
    bool soundsIn(SampleRange samples) const;
    /// Writes its share of each bin, in one channel or in all together.
    void shareAt(Index frame, std::span<float> bins, std::optional<Index> channel = {}) const;

    std::vector<AudioBlock> render(const SoundReader& sound, SampleRange range,
                                   const Mix& mix) const override;
    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const override;
    std::span<const Kind> layers() const override { return {&m_kind, 1}; }
    /// Null, since a search is done again rather than added to.
    DecompositionPtr grown(Components /*all*/, std::span<const AddedSound> /*sounds*/,
                           std::span<const Index> /*frames*/) const override
    {
        return nullptr;
    }

    Archive arrays() const override;
    /// Reads those arrays. Throws std::invalid_argument if they are damaged.
    static DecompositionPtr restore(Fit fit, const SavedParts& saved, float amount);
    Index bytes() const override { return Decomposition::bytes() + m_shares->bytes(); }

protected:
    /// Its amplitudes are shares, and not levels.
    PatchPtr makePatch(const PatchPlace& place) const override;

private:
    std::shared_ptr<const FoundShares> m_shares;
    Kind m_kind;
    float m_amount;
    Bands m_bands;
    std::array<float, 256> m_shareOfCode{};
};

} // namespace stemma
