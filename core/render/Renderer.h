#pragma once

#include "core/learned/LearnedMasks.h"
#include "core/pipeline/Analysis.h"
#include "core/stft/Stft.h"

namespace stemma {

/// What to render: components in groups, and how much of each group every output takes.
struct Mix {
    std::vector<int> groupOfComponent;
    Matrix gains; ///< outputs x groups

    bool operator==(const Mix&) const = default;
};

/// Turns groups of components back into sound, by soft masks that sum to one. Every channel gets
/// the same mask. One thread per object.
class Renderer {
public:
    explicit Renderer(AnalysisPtr analysis);

    const AnalysisPtr& analysis() const { return m_analysis; }

    /// One block per output. Any split of a range gives the same samples, and an output that takes
    /// all groups equally is an exact, scaled copy of the recording.
    std::vector<AudioBlock> render(SampleRange range, const Mix& mix);

    /// Writes each group's mask in one frame, into groups x bins.
    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks);

private:
    /// Adds one frame of the input, whose window starts at `offset`, to an output.
    void addFrame(std::span<const float> gains, const Matrix& masks, const Table<Complex>& spectra,
                  Index offset, AudioBlock& output);

    AnalysisPtr m_analysis;
    std::optional<LearnedMasks> m_learned;
    Stft m_stft;
    std::vector<float> m_perBin;
    std::vector<Complex> m_masked;
};

} // namespace stemma
