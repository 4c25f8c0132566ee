#include "core/methods/layers/Survey.h"

#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/features/Outlines.h"
#include "core/methods/layers/LayerNetwork.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

using BandValues = std::array<float, CellGrid::bands>;

Survey::Cell cellOf(const HeardStep& heard, Index band, ShareCode shares)
{
    const auto values = heard.fingerprints.subspan(band * fingerprintSize, fingerprintSize);
    const float scale = Survey::unit / std::sqrt(dot(values, values) + 1e-20F);
    Survey::Cell cell{{}, shares, static_cast<std::uint8_t>(band)};
    std::ranges::transform(values, cell.fingerprint.begin(),
                           [=](float value) { return static_cast<std::int8_t>(value * scale); });
    return cell;
}

/// At even distances along the running sum of the weights, from a start that differs by step.
float drawCells(const HeardStep& heard, std::span<const ShareCode> shares, BandValues weights,
                std::span<Survey::Cell> cells)
{
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    auto place = std::fmod(static_cast<double>(heard.step) * std::numbers::phi, 1.0);
    for (Survey::Cell& cell : cells) {
        const double wanted = weights.back() * place++ / static_cast<double>(cells.size());
        const Index band =
            std::lower_bound(weights.begin(), weights.end() - 1, wanted) - weights.begin();
        cell = cellOf(heard, band, shares[band]);
    }
    return weights.back();
}

/// The network's frames near a time, with weights that add up to 1.
std::vector<std::pair<Index, float>> framesNear(double seconds, const CellGrid& cells,
                                                const FrameGrid& grid, Index frames)
{
    const double hopSeconds = cells.centreSeconds(1) - cells.centreSeconds(0);
    const double middle = std::clamp((seconds - cells.centreSeconds(0)) / hopSeconds, 0.0,
                                     static_cast<double>(frames - 1));
    const double reach =
        std::max(1.0, grid.windowSamples() / 4.0 / static_cast<double>(cells.hopSamples()));
    const Range near{std::lround(std::ceil(middle - reach)),
                     std::lround(std::floor(middle + reach)) + 1};
    std::vector<std::pair<Index, float>> weighted;
    float sum = 0;
    for (const Index frame : near.intersection({0, frames}).indices()) {
        sum += weighted.emplace_back(frame, reach - std::abs(static_cast<double>(frame) - middle))
                   .second;
    }
    std::ranges::for_each(weighted, [=](auto& entry) { entry.second /= sum; });
    return weighted;
}

} // namespace

Survey::Survey(const Recording& recording, const FrameGrid& grid, const Progress& progress)
{
    const CellGrid own(recording.rateHz());
    const Index steps = own.stepsFor(recording.length());
    const FrameRange frames = grid.framesOver({0, recording.length()});
    const Index drawn = std::clamp<Index>(250'000 / steps, 4, 64);
    requireMemory(static_cast<double>((2 * steps + frames.size()) * CellGrid::bands *
                                          Index{sizeof(ShareCode)} +
                                      steps * kindCount * drawn * Index{sizeof(Cell)}),
                  recording.path());
    Table<ShareCode> heardShares(2 * steps, CellGrid::bands);
    LayerPowers heardPowers{Matrix(steps, LayerPowers::bands), Matrix(steps, LayerPowers::bands)};
    cells = {steps * kindCount, drawn};
    cellWeights = {steps, kindCount};

    BandValues scales{};
    std::array<Index, CellGrid::bands> coarseBands{};
    for (Index band = 0; band < CellGrid::bands; ++band) {
        scales[band] = static_cast<float>(std::sqrt(CellGrid::binsOf(band).size()) *
                                          salienceTiltAt(own.centreHz(band)));
        coarseBands[band] = LayerPowers::bandAt(own.centreHz(band));
    }
    const auto take = [&](const HeardStep& heard) {
        std::array<BandValues, kindCount> weights{};
        for (Index band = 0; band < CellGrid::bands; ++band) {
            const KindShares first = heard.shares(band, 0);
            const KindShares second = heard.shares(band, 1);
            heardShares(2 * heard.step, band) = codeOf(first);
            heardShares(2 * heard.step + 1, band) = codeOf(second);
            heardPowers.all(heard.step, coarseBands[band]) += heard.powers[band];
            heardPowers.background(heard.step, coarseBands[band]) +=
                first[std::to_underlying(Kind::Background)] * heard.powers[band];
            for (int kind = 0; kind < kindCount; ++kind) {
                const float share = (first[kind] + second[kind]) / 2;
                weights[kind][band] = share * share * std::sqrt(heard.powers[band]) * scales[band];
            }
        }
        for (int kind = 0; kind < kindCount; ++kind) {
            cellWeights(heard.step, kind) =
                drawCells(heard, heardShares.row(2 * heard.step), weights[kind],
                          cells.row(heard.step * kindCount + kind));
        }
    };
    hear(recording, take, progress.part(0, 0.97));

    shares = {frames.size(), CellGrid::bands};
    powers = {Matrix(frames.size(), LayerPowers::bands), Matrix(frames.size(), LayerPowers::bands)};
    const auto fillFrame = [&](Index frame) {
        std::array<KindShares, CellGrid::bands> means{};
        for (const auto& [near, weight] :
             framesNear(grid.centreSeconds(frame), own, grid, 2 * steps)) {
            addScaled(powers.background.row(frame), heardPowers.background.row(near / 2), weight);
            addScaled(powers.all.row(frame), heardPowers.all.row(near / 2), weight);
            for (Index band = 0; band < CellGrid::bands; ++band) {
                std::ranges::transform(
                    means[band], sharesOf(heardShares(near, band)), means[band].begin(),
                    [weight](float sum, float share) { return sum + weight * share; });
            }
        }
        std::ranges::transform(means, shares.row(frame).begin(), codeOf);
    };
    constexpr Index framesPerTask = 64;
    parallelFor(
        frames.chunkCount(framesPerTask),
        [&](Index task) {
            std::ranges::for_each(frames.chunk(task, framesPerTask).indices(), fillFrame);
        },
        progress.part(0.97, 1));
    for (Index step = 0; step < steps; ++step) {
        const double seconds =
            std::midpoint(own.centreSeconds(2 * step), own.centreSeconds(2 * step + 1));
        frameOfStep.push_back(
            std::clamp<Index>(std::llround(grid.frameAt(seconds)), 0, frames.end - 1));
    }
}

Range Survey::stepsIn(FrameRange frames) const
{
    return {std::ranges::lower_bound(frameOfStep, frames.begin) - frameOfStep.begin(),
            std::ranges::lower_bound(frameOfStep, frames.end) - frameOfStep.begin()};
}

} // namespace stemma
