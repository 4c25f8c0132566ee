#pragma once

#include "core/dsp/Bands.h"
#include "core/dsp/FrameGrid.h"
#include "core/io/audio/Recording.h"
#include "core/methods/Kind.h"

#include <cmath>
#include <utility>

namespace stemma::pointing {

/// Of the bands in which a sound is found, and in which projects keep it.
constexpr int bandResolution = 96;

/// Some seconds of a recording, with all that the network of layers says of them. Its planes have a
/// row for each of its frames.
class Passage {
public:
    /// The network could use 5 s on either side, but gains next to nothing from the last three.
    static constexpr Index usualContextSeconds = 2;

    /// Runs on all threads.
    Passage(const Recording& recording, const FrameGrid& frameGrid, FrameRange range,
            Index contextSeconds = usualContextSeconds);

    FrameGrid grid;
    FrameRange frames;
    Bands bands;
    Matrix magnitudes;
    Matrix powers;
    Matrix usual; ///< One row: each band's median magnitude.
    /// One row: 1 for the bands that the network hears, and 0 for those above.
    Matrix heard;
    std::array<Matrix, kindCount> shares;

    const Matrix& shareOf(Kind kind) const { return shares.at(std::to_underlying(kind)); }
    /// How many frames last about so long.
    Index framesIn(double seconds) const { return std::lround(seconds / grid.hopSeconds()); }
    /// A magnitude under which nothing matters.
    float floor() const { return 1e-4F * m_loudest + 1e-12F; }

    /// One row: the weighted mean of the cells' fingerprints, scaled to unit length.
    Matrix fingerprintUnder(const Matrix& weights) const;
    /// Each cell's highest cosine with any of these rows. With no rows, it is 0.
    Matrix likenessTo(const Matrix& fingerprints) const;

private:
    /// From a value for each of the network's steps and bands.
    Matrix resampled(std::span<const float> values) const;

    /// Where each frame and each band lies among the network's, with a fraction.
    std::vector<float> m_steps;
    std::vector<float> m_places;
    Matrix m_fingerprints; ///< With a column for each of the network's cells.
    float m_loudest = 0;
};

} // namespace stemma::pointing
