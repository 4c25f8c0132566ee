#include "core/methods/pointing/PointedDecomposition.h"

#include "core/dsp/RowSampler.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/files/Npy.h"
#include "core/methods/pointing/Passage.h"

#include <cmath>

namespace stemma {
namespace {

constexpr float codeOfEvenOdds = 128;
constexpr int codeOfAll = 255;

class SharePatch : public Patch {
public:
    SharePatch(Index firstColumn, Matrix shares)
        : m_firstColumn(firstColumn), m_shares(std::move(shares))
    {
    }

    void addTo(Matrix& amplitudes, Index column, std::span<const int> groups) const override
    {
        addScaled(amplitudes.row(groups[0]), m_shares.row(column - m_firstColumn), 1);
    }
    Index bytes() const override { return m_shares.bytes(); }

private:
    Index m_firstColumn;
    Matrix m_shares;
};

} // namespace

void FoundShares::add(Index frame, std::span<const float> logOdds)
{
    std::vector<std::uint8_t> codes(logOdds.size());
    std::ranges::transform(logOdds, codes.begin(), [](float odds) {
        const float margin = std::isinf(odds) ? 0 : 1;
        return std::lrint(
            std::clamp(codeOfEvenOdds + codesPerNeper * odds, margin, codeOfAll - margin));
    });
    addCodes(frame, codes);
}

void FoundShares::addCodes(Index frame, std::span<const std::uint8_t> codes)
{
    m_frames.push_back(frame);
    m_codes.append_range(codes);
}

void FoundShares::append(const FoundShares& others, FrameRange later)
{
    for (auto frame = std::ranges::lower_bound(others.m_frames, later.begin);
         frame != others.m_frames.end() && *frame < later.end; ++frame) {
        addCodes(*frame, others.codesAt(*frame));
    }
}

std::span<const std::uint8_t> FoundShares::codesAt(Index frame) const
{
    const auto found = std::ranges::equal_range(m_frames, frame);
    if (found.empty()) {
        return {};
    }
    const std::size_t bands = m_codes.size() / m_frames.size();
    return std::span(m_codes).subspan((found.begin() - m_frames.begin()) * bands, bands);
}

PointedDecomposition::PointedDecomposition(Fit fit, std::shared_ptr<const FoundShares> shares,
                                           Kind kind, float amount)
    : Decomposition(std::move(fit)), m_shares(std::move(shares)), m_kind(kind), m_amount(amount),
      m_bands(grid.bins(), pointing::bandResolution)
{
    const auto shareOf = [](float logOdds) { return 1 / (1 + std::exp(-logOdds)); };
    // What is barely taken is not taken at all, so that the sound leaves silence between its turns.
    const float least = shareOf(FoundShares::leastLogOdds);
    for (int code = 1; code < codeOfAll; ++code) {
        const float odds =
            (static_cast<float>(code) - codeOfEvenOdds) / FoundShares::codesPerNeper + amount;
        m_shareOfCode[code] = std::clamp((shareOf(odds) - least) / (1 - 2 * least), 0.0F, 1.0F);
    }
    m_shareOfCode[codeOfAll] = 1;
}

PointedDecomposition::PointedDecomposition(const RecordingPtr& whole, const FrameGrid& frameGrid)
    : PointedDecomposition(
          {whole, frameGrid,
           Components({Matrix(frameGrid.framesOver({0, whole->length()}).size(), 1, 1e-20F),
                       withUnitSum(Matrix(1, frameGrid.bins(), 1))})},
          std::make_shared<const FoundShares>(), Kind::Sound, 0)
{
}

DecompositionPtr PointedDecomposition::withAmount(float amount) const
{
    return std::make_shared<const PointedDecomposition>(*this, m_shares, m_kind, amount);
}

bool PointedDecomposition::soundsIn(SampleRange samples) const
{
    const FrameRange frames = grid.framesOver(samples.intersection({0, recording->length()}));
    const std::vector<Index>& kept = m_shares->frames();
    return std::any_of(std::ranges::lower_bound(kept, frames.begin),
                       std::ranges::lower_bound(kept, frames.end), [this](Index frame) {
                           return m_shareOfCode[std::ranges::max(m_shares->codesAt(frame))] > 0;
                       });
}

void PointedDecomposition::shareAt(Index frame, std::span<float> bins,
                                   std::optional<Index> channel) const
{
    const int lead = channel && !m_shares->leads.empty() ? m_shares->leads[*channel] : 0;
    std::ranges::fill(bins, 0.0F);
    for (Index band = 0; const std::uint8_t code : m_shares->codesAt(frame)) {
        const Range own = m_bands.binsOf(band++);
        // What is not taken at all is taken in no channel, so soundsIn() holds for each.
        const bool isFixed = m_shareOfCode[code] == 0 || code == codeOfAll;
        std::ranges::fill(
            bins.subspan(own.begin, own.size()),
            m_shareOfCode[isFixed ? code : std::clamp(code + lead, 1, codeOfAll - 1)]);
    }
}

std::vector<AudioBlock> PointedDecomposition::render(const SoundReader& sound, SampleRange range,
                                                     const Mix& mix) const
{
    const Index group = mix.groupOfComponent.front();
    const Matrix gains =
        sideBySide({mix.gains.columnsIn({group, group + 1}), Matrix(mix.gains.rows(), 1)});
    // What is left has no gain, so its mask does not matter.
    return applyMasks(
        sound, grid, range, gains, [](Index, Matrix&) {},
        [this](Index frame, Index channel, Matrix& out) { shareAt(frame, out.row(0), channel); });
}

void PointedDecomposition::masks(Index frame, std::span<const int> groupOfComponent,
                                 Matrix& masks) const
{
    std::ranges::fill(masks.cells(), 0.0F);
    shareAt(frame, masks.row(groupOfComponent.front()));
}

PatchPtr PointedDecomposition::makePatch(const PatchPlace& place) const
{
    const RowSampler sampler(place.viewport, grid.bins());
    Matrix shares(place.columns.size(), paddedRows(place.viewport.rows));
    std::vector<float> bins(grid.bins());
    const auto activations = components.activations().cells();
    for (Index column = 0; column < shares.rows(); ++column) {
        const auto frameOf = [&](Index edge) {
            return activations.begin() + frameAt(place.viewport.sampleAt(
                                             static_cast<double>(place.columns.begin + edge)));
        };
        // The strongest in the column, like its levels.
        shareAt(std::max_element(frameOf(column), frameOf(column + 1) + 1) - activations.begin(),
                bins);
        sampler.sample(std::span(bins), shares.row(column));
    }
    return std::make_shared<const SharePatch>(place.columns.begin, std::move(shares));
}

Archive PointedDecomposition::arrays() const
{
    Table<std::uint8_t> isKept(components.frames(), 1);
    Table<std::uint8_t> codes(std::ssize(m_shares->frames()), m_bands.count());
    for (Index row = 0; const Index frame : m_shares->frames()) {
        isKept(frame, 0) = 1;
        std::ranges::copy(m_shares->codesAt(frame), codes.row(row++).begin());
    }
    Matrix leads(1, recording->channels());
    std::ranges::copy(m_shares->leads, leads.cells().begin());
    return {{"found", toNpy(isKept)},
            {"leads", toNpy(leads)},
            {"shares", toNpy(codes)},
            {"layers", toNpy(Table<std::uint16_t>(1, 1, std::to_underlying(m_kind)))}};
}

DecompositionPtr PointedDecomposition::restore(Fit fit, const SavedParts& saved, float amount)
{
    const auto isKept = fromNpy<std::uint8_t>(saved.array("found"), saved.frames, 1);
    std::vector<Index> rowsBefore{0};
    for (const std::uint8_t flag : isKept.cells()) {
        rowsBefore.push_back(rowsBefore.back() + (flag != 0 ? 1 : 0));
    }
    const auto codes =
        fromNpy<std::uint8_t>(saved.array("shares"), rowsBefore.back(),
                              Bands(fit.grid.bins(), pointing::bandResolution).count());
    const int kind = fromNpy<std::uint16_t>(saved.array("layers"), 1, 1)(0, 0);
    require(kind < kindCount && fit.components.count() == 1, "a sound that was found is absurd");
    auto shares = std::make_shared<FoundShares>();
    for (const float lead :
         fromNpy<float>(saved.array("leads"), 1, fit.recording->channels()).cells()) {
        require(std::abs(lead) <= codeOfAll, "a sound that was found is absurd");
        shares->leads.push_back(static_cast<int>(lead));
    }
    for (Index frame = 0; frame < std::ssize(saved.frameOfFrame); ++frame) {
        if (const Index was = saved.frameOfFrame[frame]; isKept(was, 0) != 0) {
            shares->addCodes(frame, codes.row(rowsBefore[was]));
        }
    }
    return std::make_shared<const PointedDecomposition>(std::move(fit), std::move(shares),
                                                        static_cast<Kind>(kind), amount);
}

} // namespace stemma
