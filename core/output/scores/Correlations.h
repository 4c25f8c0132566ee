#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

namespace stemma {

/// The length of BSS Eval's distortion filter.
constexpr int filterTaps = 512;

/// All that the measures need to know of a set of tracks, gathered in one pass of bounded memory
/// and summed over channels. The tracks have one shape, and the references come first.
class Correlations {
public:
    Correlations(std::span<const RecordingPtr> tracks, int references, const Progress& progress);

    double product(int track, int other) const { return m_products(track, other); }

    /// The product of a track with a reference delayed by 0 to filterTaps - 1 samples.
    std::span<const double> delayed(int reference, int track) const
    {
        return m_delayed.row(reference * m_products.rows() + track);
    }

private:
    Table<double> m_products;
    Table<double> m_delayed;
};

} // namespace stemma
