#pragma once

#include "core/io/audio/Area.h"
#include "core/methods/Analysis.h"
#include "core/methods/pointing/PointedDecomposition.h"

namespace stemma::pointing {

/// Sound to take from inside a shape, whose boxes are in the samples of the analysed recording.
struct Cutout {
    enum class What {
        All,    ///< With a soft edge just outside the shape.
        Meant,  ///< The sound that the shape points at.
        Foreign ///< What is neither voice nor background.
    };

    Shape shape;
    What what = What::All;
    /// It takes all else instead, in any band, for as long as the shape lasts.
    bool isInverse = false;
};

/// It hears only what lies near the shape. Runs on all threads. Throws Cancelled.
DecompositionPtr cutOut(const Analysis& analysis, const Cutout& cutout, const Progress& progress);

} // namespace stemma::pointing
