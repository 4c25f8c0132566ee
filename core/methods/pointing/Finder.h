#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/pointing/Examples.h"

namespace stemma::pointing {

/// Finds one sound in passages of a recording, by its query and by the components that an analysis
/// of that recording has. It keeps references to those, and may be used from any number of threads.
class Finder {
public:
    Finder(Query query, const Decomposition& decomposition, const Matrix& affinities,
           const Judges& judges);

    const Query& query() const { return m_query; }
    /// The share of each cell that is the sound.
    Matrix sharesIn(const Passage& passage) const;

private:
    struct Evidence;

    Matrix memberFeatures(const Passage& passage, const Evidence& evidence) const;
    Planes maskFeatures(const Passage& passage, const Evidence& evidence,
                        std::span<const float> members) const;
    /// The analysis's own mask for the components that are likely the sound's.
    Matrix maskOf(std::span<const float> members, const Passage& passage) const;

    Query m_query;
    const Decomposition& m_decomposition;
    const Matrix& m_affinities;
    const Judges& m_judges;
    Matrix m_spectra; ///< The components', in bands.
    /// What holds for each component in every passage.
    Matrix m_lastingFeatures;
    /// One column: each component's share of the examples that lie in this recording.
    Matrix m_inExamples;
};

} // namespace stemma::pointing
