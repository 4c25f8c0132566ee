#include "core/methods/pointing/Examples.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>

namespace stemma::pointing {
namespace {

/// How far each mark lies after the first and before the last, as logarithms. Takes a column.
Planes distancesToEnds(const Matrix& marks)
{
    const std::vector<Index> marked = indicesOf(marks);
    Planes distances(2, marks);
    for (Index index = 0; index < marks.rows(); ++index) {
        distances[0](index, 0) = std::asinh(static_cast<float>(index - marked.front()));
        distances[1](index, 0) = std::asinh(static_cast<float>(marked.back() - index));
    }
    return distances;
}

} // namespace

Planes boxFeatures(const Passage& passage, const Matrix& boxed)
{
    const Matrix& levels = passage.magnitudes;
    const Matrix during = framesWith(boxed);
    const Matrix inBand = framesWith(transposed(boxed));
    const std::vector<Index> flanks = indicesOf(complement(during));
    const bool hasFlanks = std::ssize(flanks) > passage.framesIn(0.3);
    const Matrix around = transposed(
        quantiles(transposed(hasFlanks ? levels.rowsAt(flanks) : levels), std::array{0.2, 0.9}));
    const Matrix inside = times(boxed, passage.powers);
    const Matrix outside = times(times(passage.powers, transposed(inBand)), complement(during));
    const Matrix standing = times(
        complement(
            over(times(Matrix(levels.rows(), levels.columns(), 1), around.rowsIn({1, 2})), levels)),
        boxed);
    const Matrix other =
        mapped(passage.shareOf(Kind::Sound), [](float x) { return (x + 0.02F) * (x + 0.02F); });

    Planes planes{boxed,
                  logRatios(levels, around.rowsIn({0, 1}), passage.floor()),
                  logRatios(levels, around.rowsIn({1, 2}), passage.floor()),
                  logRatios(passage.powers, everywhere(largestMagnitude(inside.cells())), 1e-12F),
                  logOdds(frameMeans(standing, inside, 1)),
                  logOdds(bandMeans(standing, times(passage.powers, during))),
                  logOdds(everywhere(meanOf(standing, inside))),
                  logOdds(withUnitSum(columnSums(inside))),
                  everywhere(hasFlanks ? 1 : 0)};
    for (const Matrix& weights : {times(times(other, levels), boxed), times(standing, inside),
                                  inside, times(other, outside), outside}) {
        const Matrix likeness = passage.likenessTo(passage.fingerprintUnder(weights));
        const Matrix mask = firstMask(likeness);
        planes.append_range(Planes{likeness, logOdds(everywhere(meanOf(mask, inside))),
                                   logOdds(everywhere(meanOf(mask, outside))),
                                   logOdds(frameMeans(mask, inside, 2))});
    }
    const double flankShare = static_cast<double>(flanks.size()) / sumOf(during);
    for (const Matrix& share : passage.shares) {
        planes.append_range(Planes{logOdds(share), logOdds(everywhere(meanOf(share, inside))),
                                   logRatios(everywhere(flankShare * sumOf(times(inside, share))),
                                             everywhere(sumOf(times(outside, share))), 1e-9F)});
    }
    planes.append_range(distancesToEnds(during));
    for (const Matrix& distances : distancesToEnds(inBand)) {
        planes.push_back(transposed(distances));
    }
    return planes;
}

Matrix withUnheard(Matrix shares, const Passage& passage, const Matrix& boxed)
{
    shares = times(std::move(shares), passage.heard);
    const Matrix unheard = times(complement(passage.shareOf(Kind::Background)), boxed);
    addScaled(shares.cells(), times(unheard, complement(passage.heard)).cells(), 1);
    return shares;
}

SampleRange loudestPart(const Recording& recording, SampleRange samples)
{
    const auto longest = static_cast<Index>(longestExampleSeconds * recording.rateHz());
    const auto partAt = [&](Index start) {
        return samples.chunk(0, longest).shifted(start * longest / 4).intersection(samples);
    };
    return partAt(std::ranges::max(
        Range{0, 1 + 4 * std::max<Index>(samples.size() - longest, 0) / longest}.indices(), {},
        [&](Index start) { return recording.energyIn(partAt(start)); }));
}

Matrix cellsIn(std::span<const Area> boxes, const FrameGrid& grid, FrameRange frames)
{
    const Bands bands(grid.bins(), bandResolution);
    const auto frameAt = [&](Index sample) {
        return std::lround(grid.frameAt(static_cast<double>(sample) / grid.rateHz()));
    };
    const auto bandAt = [&](double hz) {
        return bands.bandOf(std::lround(hz / grid.binWidthHz()));
    };
    Matrix cells(frames.size(), bands.count());
    for (const Area& box : boxes) {
        const FrameRange own{frameAt(box.samples.begin), frameAt(box.samples.end) + 1};
        for (const Index frame : own.intersection(frames).indices()) {
            const auto row = cells.row(frame - frames.begin);
            std::fill(row.begin() + bandAt(box.lowHz), row.begin() + bandAt(box.highHz) + 1, 1.0F);
        }
    }
    return cells;
}

Example exampleIn(const Recording& recording, const FrameGrid& grid, std::span<const Area> boxes,
                  bool isAll, const Judges& judges)
{
    return exampleIn(passageAround(recording, grid, boxes), boxes, isAll, judges);
}

Passage flanked(const Recording& recording, const FrameGrid& grid, SampleRange samples,
                Index contextSeconds)
{
    return {recording, grid,
            grid.framesOver(samples.widened(std::lround(flankSeconds * grid.rateHz()))
                                .intersection({0, recording.length()})),
            contextSeconds};
}

Passage passageAround(const Recording& recording, const FrameGrid& grid,
                      std::span<const Area> boxes)
{
    return flanked(recording, grid, loudestPart(recording, hullOf(boxes).samples));
}

Example exampleIn(const Passage& passage, std::span<const Area> boxes, bool isAll,
                  const Judges& judges)
{
    const FrameGrid& grid = passage.grid;
    Place place{passage.frames, cellsIn(boxes, grid, passage.frames), {}, passage.powers};
    const std::vector<Index> during = indicesOf(framesWith(place.boxed));
    place.mask = isAll ? place.boxed
                       : withUnheard(judges.box(boxFeatures(passage, place.boxed), during), passage,
                                     place.boxed);

    const Matrix sure = times(place.mask, place.mask);
    const Matrix energies = times(sure, passage.powers);
    const Matrix own = times(place.mask, passage.magnitudes).rowsAt(during);
    Example example{Spectra{grid.binWidthHz(), grid.bins(), own}.distilled()};
    if (meanOf(passage.heard, energies) > 0.3) {
        example.fingerprint = passage.fingerprintUnder(times(sure, passage.magnitudes));
    }
    for (int kind = 0; kind < kindCount; ++kind) {
        example.shares(0, kind) = static_cast<float>(meanOf(passage.shares[kind], energies));
    }
    example.place = std::move(place);
    return example;
}

Query::Query(std::vector<Example> given, const FrameGrid& grid)
    : examples(std::move(given)), spectra(0, Bands(grid.bins(), bandResolution).count())
{
    constexpr double leastShareInBand = 0.05;
    for (const Example& example : examples) {
        if (example.fingerprint.rows() > 0) {
            fingerprints = stacked(fingerprints, example.fingerprint);
        }
        addScaled(shares.cells(), example.shares.cells(), 1);
        for (const double pitch : {0.975, 1.0, 1.025}) {
            spectra = stacked(spectra, example.spectra.on(grid, pitch));
        }
        isInBand = isInBand || sumOf(example.spectra.on(grid)) > leastShareInBand;
    }
    shares = withUnitSum(shares);
    profile = withUnitSum(columnSums(spectra));
}

Matrix Query::traits() const
{
    const bool hasPlace = std::ranges::any_of(
        examples, [](const Example& example) { return example.place.has_value(); });
    return sideBySide({shares, everywhere(fingerprints.rows() > 0 ? 1 : 0),
                       everywhere(hasPlace ? 1 : 0), logFill(profile)});
}

Matrix Query::placed(Matrix Place::* plane, FrameRange frames) const
{
    Matrix all(frames.size(), profile.columns());
    for (const Example& example : examples) {
        if (const std::optional<Place>& place = example.place) {
            for (const Index frame : frames.intersection(place->frames).indices()) {
                raiseTo(all.row(frame - frames.begin),
                        (*place.*plane).row(frame - place->frames.begin));
            }
        }
    }
    return all;
}

} // namespace stemma::pointing
