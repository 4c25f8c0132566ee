#include "core/refine/sounds/Likeness.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <array>
#include <cmath>
#include <functional>

namespace stemma {
namespace {

/// One value per component, or one for all.
using Feature = Matrix;

/// Combines the cells of two tables, of which one may have a single row or column to repeat.
template <typename Function>
Matrix each(const Matrix& first, const Matrix& second, Function function)
{
    const auto at = [](const Matrix& table, Index row, Index column) {
        return table(std::min(row, table.rows() - 1), std::min(column, table.columns() - 1));
    };
    Matrix result(std::max(first.rows(), second.rows()),
                  std::max(first.columns(), second.columns()));
    for (Index row = 0; row < result.rows(); ++row) {
        for (Index column = 0; column < result.columns(); ++column) {
            result(row, column) = function(at(first, row, column), at(second, row, column));
        }
    }
    return result;
}

Matrix times(const Matrix& first, const Matrix& second)
{
    return each(first, second, std::multiplies());
}

Matrix logs(Matrix values, float floor)
{
    return mapped(std::move(values), [floor](float value) { return std::log(value + floor); });
}

/// Bhattacharyya's coefficient of rows that sum to 1: from 0 if they share nothing to 1 if equal.
Feature overlap(const Matrix& first, const Matrix& second)
{
    return rowSums(squareRoots(times(first, second)));
}

/// How much of each row of the first fits under that of the second.
Feature covered(const Matrix& first, const Matrix& second)
{
    return rowSums(each(first, second, [](float a, float b) { return std::min(a, b); }));
}

Feature rowPeaks(const Matrix& rows)
{
    Feature peaks(rows.rows(), 1);
    for (Index row = 0; row < rows.rows(); ++row) {
        peaks(row, 0) = std::ranges::max(rows.row(row));
    }
    return peaks;
}

Feature diagonalOf(const Matrix& square)
{
    Feature diagonal(square.rows(), 1);
    for (Index row = 0; row < square.rows(); ++row) {
        diagonal(row, 0) = square(row, row) + 1e-6F;
    }
    return diagonal;
}

Matrix sideBySide(const std::vector<Matrix>& tables, Index rows)
{
    std::vector<float> cells;
    for (Index row = 0; row < rows; ++row) {
        for (const Matrix& table : tables) {
            cells.append_range(table.row(std::min(row, table.rows() - 1)));
        }
    }
    Matrix joined(rows, std::ssize(cells) / rows);
    std::ranges::copy(cells, joined.cells().begin());
    return joined;
}

/// How the components are used in one spectrogram, and how its frames compare with another's.
/// The features of a component are means over the frames, weighted by its activation.
struct Usage {
    /// Goes through the frames in blocks, since a recording has any number of them.
    Usage(const Matrix& activations, const Matrix& others)
        : company(activations.columns(), activations.columns()),
          bestMatch(activations.columns(), 1), fill(activations.columns(), 1),
          peak(activations.columns(), 1)
    {
        const Matrix sums = mapped(columnSums(activations), [](float sum) { return sum + 1e-30F; });
        const auto frames = static_cast<float>(activations.rows());
        const float meanFrame = rowSums(sums)(0, 0) / frames;
        forEachBlock(activations, [&](const Matrix& block) {
            const Matrix weights = transposed(each(block, sums, std::divides()));
            const Matrix shares = withUnitSum(block);
            const Matrix roots = squareRoots(shares);
            Feature matches(block.rows(), 1);
            forEachBlock(others, [&](const Matrix& other) {
                raiseTo(matches.cells(),
                        rowPeaks(dotProducts(roots, squareRoots(withUnitSum(other)))).cells());
            });
            addScaled(company.cells(), product(weights, shares).cells(), 1);
            addScaled(bestMatch.cells(), product(weights, matches).cells(), 1);
            addScaled(fill.cells(), rowSums(times(weights, logs(weights, 1e-20F))).cells(), -1);
            raiseTo(peak.cells(), rowPeaks(transposed(block)).cells());
        });
        fill = mapped(fill, [frames](float entropy) { return entropy - std::log(frames); });
        peak = mapped(peak, [meanFrame](float value) { return value / meanFrame; });
    }

    Matrix company;    ///< The share of each other component while one sounds.
    Feature bestMatch; ///< With any frame of the other spectrogram.
    Feature fill;      ///< The logarithm of the share of the time that it sounds in.
    Feature peak;      ///< Relative to the mean frame.

private:
    static void forEachBlock(const Matrix& rows, const std::function<void(const Matrix&)>& take)
    {
        constexpr Index rowsPerBlock = 1024;
        const Range all{0, rows.rows()};
        for (Index number = 0; number < all.chunkCount(rowsPerBlock); ++number) {
            take(rows.rowsIn(all.chunk(number, rowsPerBlock)));
        }
    }
};

/// The values that some fractions of the weights lie under, as one row.
Matrix weightedQuantiles(std::span<const float> values, std::span<const float> weights)
{
    static constexpr std::array fractions{0.1F, 0.3F, 0.5F, 0.8F};
    std::vector<Index> order = Range{0, std::ssize(values)}.indices();
    std::ranges::stable_sort(order, {}, [&](Index place) { return values[place]; });
    Matrix found(1, std::ssize(fractions));
    float below = 0;
    for (const Index place : order) {
        for (Index column = 0; column < found.columns(); ++column) {
            found(0, column) = below < fractions.at(column) ? values[place] : found(0, column);
        }
        below += weights[place];
    }
    return found;
}

Matrix raised(Matrix values, float exponent)
{
    raiseToPower(values.cells(), exponent);
    return values;
}

} // namespace

Likeness::Likeness(Matrix spectra, const Matrix& activations, Matrix affinities,
                   const Matrix& soundSpectra, const Matrix& soundActivations)
    : m_spectra(std::move(spectra)), m_affinities(std::move(affinities)),
      m_ofRecording(withUnitSum(columnSums(activations))),
      m_ofSound(withUnitSum(columnSums(soundActivations))),
      m_meanOfSound(withUnitSum(columnSums(soundSpectra)))
{
    const Index count = m_spectra.rows();
    const auto spectraOf = [&](const Matrix& shares) { return product(shares, m_spectra); };
    const Feature here = transposed(m_ofRecording);
    const Feature there = transposed(m_ofSound);
    const Feature ratio = difference(logs(here, 1e-5F), logs(there, 1e-5F));
    const Matrix meanHere = spectraOf(m_ofRecording);
    const Matrix& meanThere = m_meanOfSound;
    const Usage inRecording(activations, soundActivations);
    const Usage inSound(soundActivations, activations);

    // If a component is the sound's, those that come with it in the sound come with it here too.
    const Matrix& expected = inSound.company;
    const Matrix& found = inRecording.company;
    const Feature gain = combined(diagonalOf(expected), diagonalOf(found), std::divides());
    const Matrix foundAtLevel = times(found, gain);
    const Feature sameCompany = overlap(expected, found);

    const Matrix roots = squareRoots(m_spectra);
    const Matrix twins = raised(dotProducts(roots, roots), 8);
    const Matrix soundShapes = withUnitSum(soundSpectra);
    const Feature explained =
        product(withUnitSum(transposed(soundActivations)),
                overlap(soundShapes, withUnitSum(spectraOf(soundActivations))));
    const Feature nearest = rowPeaks(dotProducts(roots, squareRoots(soundShapes)));
    const Feature nearestWithCompany =
        rowPeaks(dotProducts(squareRoots(spectraOf(found)), squareRoots(soundShapes)));
    const auto logDistance = [](const Feature& overlaps) {
        return mapped(overlaps, [](float value) { return std::log(1.003F - value); });
    };
    const Matrix own = sideBySide(
        {logs(there, 1e-5F),
         logs(here, 1e-5F),
         squareRoots(there),
         combined(there, here, [](float a, float b) { return a / (a + b + 1e-9F); }),
         logs(diagonalOf(expected), 1e-3F),
         logs(diagonalOf(found), 1e-3F),
         sameCompany,
         overlap(spectraOf(expected), spectraOf(found)),
         overlap(found, m_ofSound),
         covered(expected, foundAtLevel),
         covered(spectraOf(expected), spectraOf(foundAtLevel)),
         covered(expected, times(foundAtLevel, Matrix(1, 1, 3))),
         covered(each(expected, gain, std::divides()), found),
         inRecording.bestMatch,
         inSound.bestMatch,
         overlap(m_spectra, meanThere),
         nearest,
         logDistance(nearest),
         logDistance(nearestWithCompany),
         logDistance(explained),
         dotProducts(m_spectra, difference(logs(meanThere, 1e-6F), logs(meanHere, 1e-6F))),
         rowSums(
             times(m_spectra, each(logs(meanThere, 1e-6F), logs(m_spectra, 1e-6F), std::minus()))),
         inRecording.fill,
         inSound.fill,
         logFill(m_spectra),
         difference(logs(product(twins, there), 1e-4F), logs(product(twins, here), 1e-4F)),
         logs(inRecording.peak, 1e-3F)},
        count);

    const Matrix close = raised(m_affinities, 3);
    // Row n holds the shares of the recording among the components that go with component n.
    const Matrix companions = withUnitSum(times(close, m_ofRecording));
    const Matrix companionsThere = withUnitSum(times(close, m_ofSound));
    const Matrix deviations = each(transposed(ratio), product(companions, ratio), std::minus());
    m_memberFeatures = sideBySide(
        {own, product(companions, own), overlap(companions, m_ofSound),
         overlap(spectraOf(companions), meanThere), product(m_affinities, there),
         product(m_affinities, here), overlap(companions, expected), product(close, there),
         product(close, here), overlap(companionsThere, companions),
         overlap(spectraOf(companionsThere), spectraOf(companions)),
         squareRoots(rowSums(times(companions, times(deviations, deviations)))),
         // The rest are the same for every component.
         overlap(m_ofSound, m_ofRecording), overlap(meanThere, meanHere),
         product(m_ofSound, product(m_affinities, there)),
         product(m_ofSound, product(m_affinities, here)),
         product(m_ofRecording, product(m_affinities, here)), product(m_ofSound, sameCompany),
         logDistance(product(m_ofSound, explained)), product(m_ofSound, inSound.bestMatch),
         weightedQuantiles(ratio.cells(), m_ofSound.cells())},
        count);
}

Matrix Likeness::presenceFeatures(std::span<const float> memberChances) const
{
    const Matrix chances = rowOf(memberChances);
    const Matrix sure = raised(chances, 3);
    const Matrix members = withUnitSum(times(sure, m_ofRecording));
    const Matrix others =
        withUnitSum(times(mapped(chances, [](float chance) { return 1 - chance; }), m_ofRecording));
    const Matrix affinities = product(members, m_affinities);
    return sideBySide(
        {product(withUnitSum(times(sure, squareRoots(m_ofRecording))), m_memberFeatures),
         logs(dotProducts(chances, m_ofRecording), 1e-4F), overlap(members, m_ofSound),
         overlap(product(members, m_spectra), m_meanOfSound), dotProducts(affinities, members),
         dotProducts(affinities, others), dotProducts(members, chances),
         dotProducts(m_ofSound, chances), rowPeaks(chances)},
        1);
}

} // namespace stemma
