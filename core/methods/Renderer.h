#pragma once

#include "core/methods/Analysis.h"
#include "core/methods/learned/LearnedMasks.h"

namespace stemma {

/// What to render: components in groups, and how much of each group every output takes.
struct Mix {
    std::vector<int> groupOfComponent;
    Matrix gains; ///< outputs x groups

    bool operator==(const Mix&) const = default;
};

/// Turns groups of one analysis's components back into sound, by soft masks that sum to one.
/// It may be used from any number of threads.
class Renderer {
public:
    explicit Renderer(AnalysisPtr analysis);

    /// One block per output, as applyMasks() describes.
    std::vector<AudioBlock> render(SampleRange range, const Mix& mix) const;

    /// Writes each group's mask in one frame, into groups x bins.
    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const;

private:
    AnalysisPtr m_analysis;
    std::optional<LearnedMasks> m_learned;
};

} // namespace stemma
