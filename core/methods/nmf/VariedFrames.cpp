#include "core/methods/nmf/VariedFrames.h"

#include "core/base/Parallel.h"
#include "core/dsp/EigenView.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

constexpr double momentSeconds = 0.13;
/// Bands of about two semitones.
constexpr int bandResolution = 8;
/// Enough frames of a kind for the factorisation to notice it.
constexpr Index framesPerKind = 32;

/// moments x bands: logarithms of the magnitudes, above a floor.
Matrix coarseSpectra(const Recording& recording, const FrameGrid& grid, FrameRange frames,
                     Index framesPerMoment, const Progress& progress)
{
    constexpr Index momentsPerTask = 64;
    const Bands bands(grid.bins(), bandResolution);
    // Windows that overlap by less than this would let a click slip between them.
    const Index stride = std::max(1, 2 * grid.windowSamples() / (3 * grid.hopSamples()));
    const Range moments{0, frames.chunkCount(framesPerMoment)};
    Matrix spectra(moments.size(), bands.count());
    const auto fill = [&](Index task) {
        MagnitudeReader reader(recording, grid);
        std::vector<float> magnitudes(grid.bins());
        const Range some = moments.chunk(task, momentsPerTask);
        for (Index moment = some.begin; moment < some.end; ++moment) {
            const FrameRange own = frames.chunk(moment, framesPerMoment);
            std::vector<float> sum(grid.bins());
            for (Index frame = own.begin; frame < own.end; frame += stride) {
                reader.read(frame, magnitudes);
                addScaled(sum, magnitudes, 1);
            }
            bands.sum(sum, spectra.row(moment));
        }
    };
    parallelFor(moments.chunkCount(momentsPerTask), fill, progress);
    // What lies far under the usual band hardly counts in a factorisation either.
    takeLogarithm(spectra.cells(), 0.1F * view(spectra).mean() + 1e-20F);
    return spectra;
}

/// The moments of each kind, the rarest first. By Gonzalez's farthest-first traversal, each new
/// kind forms around the moment that is least like any before it.
std::vector<std::vector<Index>> kindsOf(const Matrix& spectra, Index count,
                                        const Progress& progress)
{
    std::vector<float> distances(spectra.rows(), HUGE_VALF);
    std::vector<int> kinds(spectra.rows());
    Index centre = 0;
    for (int kind = 0; kind < count; ++kind) {
        progress.report(kind, count);
        for (Index moment = 0; moment < spectra.rows(); ++moment) {
            const float distance =
                (view(spectra).row(moment) - view(spectra).row(centre)).squaredNorm();
            kinds[moment] = distance < distances[moment] ? kind : kinds[moment];
            distances[moment] = std::min(distances[moment], distance);
        }
        centre = std::ranges::max_element(distances) - distances.begin();
    }
    std::vector<std::vector<Index>> momentsOfKind(count);
    for (Index moment = 0; moment < spectra.rows(); ++moment) {
        momentsOfKind[kinds[moment]].push_back(moment);
    }
    std::ranges::stable_sort(momentsOfKind, {}, &std::vector<Index>::size);
    return momentsOfKind;
}

} // namespace

std::vector<Index> variedSample(const Recording& recording, const FrameGrid& grid, Index count,
                                const Progress& progress)
{
    const FrameRange all = grid.framesOver({0, recording.length()});
    const Index framesPerMoment = std::max(1LL, std::llround(momentSeconds / grid.hopSeconds()));
    const Matrix spectra =
        coarseSpectra(recording, grid, all, framesPerMoment, progress.part(0, 0.7));
    std::vector<bool> taken(all.size());
    const auto takeEvenly = [&](const std::vector<Index>& frames, Index most) {
        for (const Index frame : thinned(frames, most)) {
            taken[frame] = true;
        }
    };
    // The rarest first, since what they cannot use goes to the others.
    Index left = count / 3;
    Index kindsLeft = left / framesPerKind + 1;
    for (const std::vector<Index>& moments : kindsOf(spectra, kindsLeft, progress.part(0.7, 1))) {
        std::vector<Index> frames;
        for (const Index moment : moments) {
            std::ranges::copy(all.chunk(moment, framesPerMoment).indices(),
                              std::back_inserter(frames));
        }
        const Index share = std::min(left / kindsLeft--, std::ssize(frames));
        takeEvenly(frames, share);
        left -= share;
    }
    const auto framesWhere = [&](bool isTaken) {
        std::vector<Index> frames;
        for (Index frame = 0; frame < all.size(); ++frame) {
            if (taken[frame] == isTaken) {
                frames.push_back(frame);
            }
        }
        return frames;
    };
    takeEvenly(framesWhere(false), count - std::ranges::count(taken, true));
    return framesWhere(true);
}

std::vector<Index> loudSample(std::span<const float> levels, Index count)
{
    // Priority sampling (Duffield et al., 2007), with evenly spread numbers for the random ones.
    std::vector<Index> frames = Range{0, std::ssize(levels)}.indices();
    std::ranges::stable_sort(frames, std::greater(), [&](Index frame) {
        const double turns = static_cast<double>(frame + 1) * std::numbers::phi;
        return levels[frame] / (turns - std::floor(turns));
    });
    frames.resize(count);
    std::ranges::sort(frames);
    return frames;
}

} // namespace stemma
