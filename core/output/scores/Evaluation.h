#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// In dB. A measure is infinite if its error is too small to tell from rounding, and minus
/// infinity for a silent estimate.
struct Measures {
    double sdr = 0; ///< As in BSS Eval, with a 512-tap filter (Murai et al., eqs. 8 to 10).
    double sir = 0;
    double sar = 0;
    double siSdr = 0; ///< Scale-invariant SDR (Le Roux et al., 2019).
};

struct SourceScore {
    std::vector<int> estimates; ///< Those that were added up and measured against the reference.
    Measures measures;
    /// Over the untouched mixture. Not finite where either measure is not: a mixture that is the
    /// sum of its references has no artefacts, so its SAR is infinite.
    Measures improvement;
};

enum class Matching {
    OneToOne, ///< The pairing with the highest total SI-SDR.
    Merge     ///< Every estimate joins the reference that it holds most of, as in the paper.
};

constexpr int mostReferences = 16;

/// Throws FileError if a track's shape is not the mixture's, or if the first `references` of them
/// are too many or one is silent.
void requireComparable(const Recording& mixture, const std::vector<RecordingPtr>& tracks,
                       int references);

/// One score per reference. Throws as requireComparable() does.
std::vector<SourceScore> evaluate(const RecordingPtr& mixture,
                                  const std::vector<RecordingPtr>& references,
                                  const std::vector<RecordingPtr>& estimates, Matching matching,
                                  const Progress& progress = {});

} // namespace stemma
