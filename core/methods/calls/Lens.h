#pragma once

#include "core/dsp/FrameGrid.h"

namespace stemma::calls {

/// The scale at which one kind of call is looked at. It follows the example, so that a bat's pulse
/// and a whale's moan each fill the same small picture. Its units are those of real time.
struct Lens {
    /// The picture has a row for each band, and a column for each moment.
    static constexpr Index rows = 32;
    static constexpr Index columns = 32;
    /// Those that the call fills. The others show what sounds before and after it.
    static constexpr Range callColumns{6, 26};

    /// For a call of this size. A band that is too narrow for its length is widened.
    static Lens around(double seconds, double lowHz, double highHz);

    float seconds = 0;
    float lowHz = 0;
    float highHz = 0;

    double columnSeconds() const { return seconds / static_cast<double>(callColumns.size()); }
    /// How far to either side of a call's middle its background is measured.
    double contextSeconds() const;
    /// Rows are evenly spaced on a nearly logarithmic axis, so that a change of pitch is a shift.
    /// This is the height of one, in nepers.
    double rowHeight() const;
    /// Row 0 lies from 0 to 1. Frequencies under the picture's may be negative.
    double hzAt(double row) const;
    double rowAt(double hz) const;
    Range callRows() const;
    /// By how many rows a call may lie higher or lower than its example.
    Index pitchReach() const;
    FrameGrid grid(int rateHz) const;

    /// How much the other's size and band differ. Up to 1, one lens serves for both.
    double distanceTo(const Lens& other) const;

    bool operator==(const Lens&) const = default;
};

} // namespace stemma::calls
