#include "core/methods/pointing/Intruder.h"

#include "core/methods/pointing/Examples.h"

namespace stemma::pointing {
namespace {

/// The share of a model that these magnitudes' spectra take, beside so many free ones.
Matrix shareLike(const Passage& passage, const Matrix& magnitudes, Index free)
{
    const Spectra spectra{passage.grid.binWidthHz(), passage.grid.bins(), magnitudes};
    const auto [own, all] = explain(passage.magnitudes, spectra.distilled().rows, free);
    return over(own, all);
}

Planes firstLook(const Passage& passage, const Matrix& boxed)
{
    const Matrix outside = times(passage.magnitudes, complement(boxed));
    const Matrix& voice = passage.shareOf(Kind::Voice);
    const Matrix& sound = passage.shareOf(Kind::Sound);
    const Matrix inside = times(passage.powers, boxed);
    const Matrix likeVoice = passage.likenessTo(passage.fingerprintUnder(times(outside, voice)));
    Planes planes = boxFeatures(passage, boxed);
    planes.append_range(Planes{
        likeVoice, frameMeans(likeVoice, inside, 1), logOdds(frameMeans(voice, inside)),
        logOdds(frameMeans(sound, inside)), logOdds(bandMeans(sound, inside)),
        logRatios(passage.magnitudes, smoothed(passage.magnitudes, 4), passage.floor()),
        logRatios(passage.magnitudes, meanOverTime(passage.magnitudes, 6), passage.floor()),
        logRatios(rowSums(passage.powers),
                  everywhere(std::ranges::max(rowSums(times(outside, outside)).cells())), 1e-9F)});
    return planes;
}

/// Each side now has spectra and a fingerprint, by which it claims cells that were in doubt.
Planes secondLook(const Passage& passage, const Matrix& boxed, const Matrix& first)
{
    constexpr Index freeSpectra = 8;
    const Matrix& levels = passage.magnitudes;
    const Matrix inside = times(passage.powers, boxed);
    const Matrix taken = times(first, levels);
    const Matrix left = times(complement(first), levels);
    const Matrix likeTaken = passage.likenessTo(passage.fingerprintUnder(times(taken, first)));
    return {logOdds(first),
            logOdds(meanOverTime(first, 1)),
            logOdds(smoothed(first, 3)),
            logOdds(frameMeans(first, inside)),
            logOdds(frameMeans(first, inside, 4)),
            logOdds(bandMeans(first, inside)),
            logOdds(everywhere(meanOf(first, inside))),
            logRatios(meanOverTime(taken, 4), levels, passage.floor()),
            logRatios(meanOverTime(left, 4), levels, passage.floor()),
            likeTaken,
            frameMeans(likeTaken, inside, 1),
            logOdds(shareLike(passage, taken, freeSpectra)),
            logOdds(shareLike(passage, left, freeSpectra))};
}

} // namespace

Matrix intruderIn(const Passage& passage, const Matrix& boxed, const Judges& judges)
{
    const std::vector<Index> during = indicesOf(framesWith(boxed));
    Planes planes = firstLook(passage, boxed);
    const Matrix first = times(judges.suspect(planes, during), boxed);
    planes.append_range(secondLook(passage, boxed, first));
    return withUnheard(judges.intruder(planes, during), passage, boxed);
}

} // namespace stemma::pointing
