#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"
#include "core/methods/points/Segments.h"

namespace stemma {

/// Shares sound out by who owns each point. The components are only the segments' mean spectra, and
/// their sums in each frame.
class SegmentDecomposition : public Decomposition {
public:
    SegmentDecomposition(Fit fit, Segments owned)
        : Decomposition(std::move(fit)), segments(std::move(owned))
    {
    }

    const Segments segments;

    void model(Index frame, std::span<const int> groupOfComponent, Matrix& models) const override;
    std::vector<float> sumsUnder(Index frame, std::span<const float> values,
                                 Index firstBin) const override;
    Matrix affinities(const Progress& /*progress*/) const override { return segments.affinities; }
    std::span<const int> families() const override { return segments.clusters; }
    int likelySources(const Matrix& /*affinities*/) const override
    {
        return segments.likelyClusters;
    }
    DecompositionPtr heldBack(const std::vector<Box>& boxes, const Bands& bands,
                              const std::vector<int>& groups,
                              const Progress& progress) const override;
    DecompositionPtr grown(Components all, std::span<const AddedSound> sounds,
                           std::span<const Index> frames) const override;
    Archive arrays() const override;
    Index bytes() const override { return Decomposition::bytes() + segments.owners.bytes(); }

    /// A point's magnitude in one bin, as far as its owners' factors tell. It is positive.
    float levelAt(Index frame, Index bin, const Owners& owners) const;

protected:
    PatchPtr makePatch(const PatchPlace& place) const override;
};

/// The spectral method: the components are segments of that many clusters, or of a self-tuned
/// number. Runs on all threads. Throws SettingsError, Cancelled, or as embed() does.
DecompositionPtr segment(const RecordingPtr& recording, const Settings& all,
                         const Progress& progress);

} // namespace stemma
