#include "core/methods/pointing/Catch.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/pointing/Passage.h"
#include "core/methods/pointing/Planes.h"

#include <cmath>

namespace stemma::pointing {
namespace {

/// An activation has to be positive.
constexpr float silence = 1e-20F;

/// The network puts many a faint sound into the background, but a background goes on.
Kind kindOf(std::span<const float> layers, const Matrix& activations)
{
    const auto isMostly = [&](Kind kind) { return layers[std::to_underlying(kind)] > 0.7F; };
    const auto sounding =
        std::ranges::count_if(activations.cells(), [](float root) { return root > 2 * silence; });
    if (isMostly(Kind::Background) && 3 * sounding > 2 * activations.rows()) {
        return Kind::Background;
    }
    return isMostly(Kind::Voice) ? Kind::Voice : Kind::Sound;
}

/// How much more of each channel is the sound than of all together. A bark that drowns the voice on
/// the boom may lie well under it on the lavalier.
std::vector<int> leadsOf(const PointedDecomposition& found)
{
    constexpr Index mostFrames = 96;
    constexpr float widestLead = 4;
    const int channels = found.recording->channels();
    if (channels == 1) {
        return {};
    }
    MagnitudeReader reader(*found.recording, found.grid);
    Matrix magnitudes(channels, found.grid.bins());
    Matrix shares(1, found.grid.bins());
    Matrix own(channels, 1, 1e-20F);
    Matrix others = own;
    for (const Index frame : thinned(found.shares().frames(), mostFrames)) {
        reader.read(frame, magnitudes.cells());
        found.shareAt(frame, shares.cells());
        const Matrix powers = times(magnitudes, magnitudes);
        addScaled(own.cells(), dotProducts(powers, times(shares, shares)).cells(), 1);
        addScaled(others.cells(),
                  dotProducts(powers, times(complement(shares), complement(shares))).cells(), 1);
    }
    normaliseColumns(own);
    normaliseColumns(others);
    std::vector<int> leads;
    for (const float lead : logRatios(own, others, 1e-3F).cells()) {
        leads.push_back(static_cast<int>(
            std::lround(FoundShares::codesPerNeper * std::clamp(lead, -widestLead, widestLead))));
    }
    return leads;
}

} // namespace

Catch::Catch(const Fit& fit, FrameRange range, const Matrix& odds, const Matrix& magnitudes,
             std::span<const float> isDoubtful)
    : frames(range)
{
    const Matrix taken = mapped(odds, [](float value) {
        return value > FoundShares::leastLogOdds ? 1 / (1 + std::exp(-value)) : 0;
    });
    const Matrix widths = Bands(fit.grid.bins(), bandResolution).sum(Matrix(1, fit.grid.bins(), 1));
    const Matrix energyShares =
        frameMeans(times(taken, taken), over(times(magnitudes, magnitudes), widths));
    spectrum = columnSums(times(taken, magnitudes));
    for (Index row = 0; row < odds.rows(); ++row) {
        const Index frame = frames.begin + row;
        if (largestMagnitude(taken.row(row)) > 0.02F ||
            (!isDoubtful.empty() && isDoubtful[row] > 0)) {
            shares.add(frame, odds.row(row));
        }
        const SampleRange under = fit.grid.samplesUnder({frame, frame + 1});
        const double energy =
            fit.recording->energyIn(under.intersection({0, fit.recording->length()})) *
            fit.grid.hopSamples() / fit.grid.windowSamples();
        amplitudes.push_back(
            static_cast<float>(std::sqrt(std::max(energy * energyShares(row, 0), 0.0))));
    }
}

DecompositionPtr joined(const Fit& fit, std::span<const Catch> catches,
                        const PointedDecomposition* earlier, std::span<const float> layers)
{
    const FoundShares none;
    const FoundShares& before = earlier != nullptr ? earlier->shares() : none;
    const Bands bands(fit.grid.bins(), bandResolution);
    auto shares = std::make_shared<FoundShares>();
    Matrix activations = earlier != nullptr ? earlier->components.activations()
                                            : Matrix(fit.components.frames(), 1, silence);
    Matrix spectrum(1, bands.count(), 1e-15F);
    Index done = 0;
    for (const Catch& found : catches) {
        shares->append(before, {done, found.frames.begin});
        shares->append(found.shares, found.frames);
        std::ranges::transform(found.amplitudes, &activations(found.frames.begin, 0),
                               [](float amplitude) { return amplitude + silence; });
        addScaled(spectrum.cells(), found.spectrum.cells(), 1);
        done = found.frames.end;
    }
    shares->append(before, {done, activations.rows()});
    const Kind kind = kindOf(layers, activations);
    const auto result = std::make_shared<const PointedDecomposition>(
        Fit{fit.recording, fit.grid,
            Components({std::move(activations), bands.spread(withUnitSum(spectrum))})},
        shares, kind, earlier != nullptr ? earlier->amount() : 0);
    shares->leads = leadsOf(*result);
    return result;
}

} // namespace stemma::pointing
