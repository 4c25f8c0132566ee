#pragma once

#include "core/dsp/Rows.h"
#include "core/methods/learned/Network.h"

#include <functional>

// Arithmetic on planes: tables of frames x bands that say something of each cell.
namespace stemma::pointing {

/// The inputs of a network that judges cells. One with a single row holds for every frame, and one
/// with a single column for every band.
using Planes = std::vector<Matrix>;

/// The networks that find a sound. Fitting puts its own in their place, to see what they are asked.
struct Judges {
    /// Gives a chance for each cell of the first plane, which is whole. Only these frames are asked
    /// about, and the others get 0.
    using OfCells = std::function<Matrix(const Planes&, std::span<const Index> frames)>;

    OfCells box{}; ///< The share of a cell that is the sound which a box means.
    std::function<std::vector<float>(Matrix)> member{}; ///< The same for a component.
    OfCells mask{};                                     ///< The same for any cell of the recording.
    OfCells suspect{};  ///< The share of a cell in a box that is neither voice nor background.
    OfCells intruder{}; ///< The same, in the light of that first answer.

    static const Judges& builtIn();
};

/// A row of inputs for each cell of these frames.
Matrix rowsOf(const Planes& planes, std::span<const Index> frames);
/// Runs on all threads.
Matrix chancesOf(const Network& network, const Planes& planes, std::span<const Index> frames);

inline Matrix everywhere(double value)
{
    return {1, 1, static_cast<float>(value)};
}

/// One column: 1 in the frames that have any.
Matrix framesWith(const Matrix& plane);
/// Of the cells that are not 0.
std::vector<Index> indicesOf(const Matrix& marks);

/// A single row or column of the second is repeated.
Matrix over(Matrix first, const Matrix& second);
/// One minus each value.
Matrix complement(Matrix shares);
/// Logarithms of the odds of shares, held within about 6 of zero.
Matrix logOdds(const Matrix& shares);
/// Logarithms of the ratios of two levels, to each of which `floor` is added.
Matrix logRatios(Matrix levels, const Matrix& references, float floor);
/// The mean of each value and those within so many frames of it.
Matrix meanOverTime(const Matrix& plane, Index radius);

/// Weighted means: for each frame, for each band, and over all.
Matrix frameMeans(const Matrix& plane, const Matrix& weights, Index radius = 0);
Matrix bandMeans(const Matrix& plane, const Matrix& weights);
double meanOf(const Matrix& plane, const Matrix& weights);

/// The mask that the network of layers was fitted to give for these cosines with a query.
Matrix firstMask(Matrix cosines);

} // namespace stemma::pointing
