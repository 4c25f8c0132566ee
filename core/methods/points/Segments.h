#pragma once

#include "core/dsp/Bands.h"

#include <array>
#include <cmath>

namespace stemma {

/// The one or two segments that a point of the spectrogram belongs to.
struct Owners {
    static constexpr float whole = 0xFFFF;

    std::uint16_t first = 0;
    std::uint16_t second = 0;
    /// The second's share of the point, out of `whole`.
    std::uint16_t secondPart = 0;

    static Owners of(Index first, Index second, float secondShare)
    {
        return {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(second),
                static_cast<std::uint16_t>(std::lround(secondShare * whole))};
    }

    float secondShare() const { return static_cast<float>(secondPart) / whole; }
    /// Each owner with its share.
    std::array<std::pair<int, float>, 2> parts() const
    {
        return {{{first, 1 - secondShare()}, {second, secondShare()}}};
    }

    bool operator==(const Owners&) const = default;
};

/// A spectrogram divided into sets of points: what the spectral method's components have beyond a
/// spectrum and an activation.
struct Segments {
    Bands bands;
    /// frames x bands
    Table<Owners> owners;
    /// Each segment's cluster in the normalised cut, from 0.
    std::vector<int> clusters;
    /// segments x segments: about the chance that two share a source.
    Matrix affinities;
    /// The number of clusters that was asked for, or else the self-tuned one.
    int likelyClusters = 1;

    /// Calls visit(bin, owners, segment, share) for both owners of these bins in a frame.
    template <typename Visit>
    void forEachPart(Index frame, Range wanted, Visit visit) const
    {
        for (Index band = bands.bandOf(wanted.begin), last = bands.bandOf(wanted.end - 1);
             band <= last; ++band) {
            const Owners& point = owners(frame, band);
            const Range bins = bands.binsOf(band).intersection(wanted);
            for (const auto& [segment, share] : point.parts()) {
                for (Index bin = bins.begin; bin < bins.end; ++bin) {
                    visit(bin, point, segment, share);
                }
            }
        }
    }
};

} // namespace stemma
