#pragma once

#include "core/base/Matrix.h"
#include "core/base/Progress.h"

namespace stemma {

enum class Solver {
    Plain,      ///< Multiplicative updates, as in the paper.
    Accelerated ///< The same updates from an extrapolated point; needs about a fifth as many.
};

enum class Start {
    Uniform, ///< All values are drawn evenly, as in the paper.
    Sparse   ///< A few bins dominate each basis, so fewer end up holding two sounds.
};

/// The model data ~ activations * bases, where the data has one row per frame.
struct Factors {
    Matrix activations; ///< frames x components
    Matrix bases;       ///< components x bins
};

struct NmfOptions {
    int iterations = 0;
    Solver solver = Solver::Plain;
    /// This many bases, from the first, keep their starting values.
    Index fixedBases = 0;
    /// The components are dealt into this many runs, at most one each, which fit all of the data
    /// independently. The model is the mean of their models.
    int fits = 1;
};

struct NmfResult {
    Factors factors;
    double divergence = 0; ///< The generalised KL divergence of the data from the final model.
};

/// Positive factors whose model has a mean near 1. A seed gives the same ones on any machine.
Factors randomFactors(Index frames, Index bins, Index components, std::uint32_t seed,
                      Start start = Start::Uniform);

/// Minimises the KL divergence (Murai et al., eqs. 3 to 5), updating the bases and then the
/// activations in each iteration. The data is finite and non-negative, with a mean near 1.
/// Runs on all threads, whose number does not change the result.
NmfResult factorise(const Matrix& data, const Factors& start, const NmfOptions& options,
                    const Progress& progress = {});

} // namespace stemma
