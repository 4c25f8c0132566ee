#pragma once

#include "core/methods/points/Evidence.h"
#include "core/methods/points/Segments.h"
#include "core/methods/spectral/NormalisedCut.h"

namespace stemma {

/// What all sections of a recording are clustered with.
struct Clustering {
    const Recording& recording;
    FrameGrid grid;
    Bands bands;
    const Timbre& timbre;
    PointSettings settings;
    CutOptions cut;
};

/// A few seconds of a recording, clustered by themselves. A *piece* is one cluster's part of one
/// atom, and is numbered cluster * atoms + atom.
struct Section {
    /// A point beyond the section's own frames, which the next section judges too.
    struct Witness {
        Index frame;
        Index band;
        int cluster;
    };

    /// The frames that it decides. It is clustered with a margin on each side.
    FrameRange frames;
    int likelyCount = 1;
    /// clusters x atoms
    Matrix pieceWeights{};
    /// As Atoms takes it.
    Matrix cellMakeUp{};
    /// Drawn by weight.
    std::vector<Witness> witnesses{};
};

/// Writes the pieces that own each point into `owners`, which has all of the recording's frames and
/// bands. Memory does not grow with the number of sections. Runs on all threads.
std::vector<Section> clusterInSections(const Clustering& clustering, Table<Owners>& owners,
                                       const Progress& progress);

} // namespace stemma
