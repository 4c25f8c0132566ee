#pragma once

#include "core/io/audio/Area.h"
#include "core/methods/calls/Lens.h"

namespace stemma::calls {

/// A recording at its real pace.
struct Soundscape {
    const Recording& recording;
    /// How many times slower than real time the file plays.
    int expansion = 1;
    /// Those that are listened to, from 0. All, if it is empty.
    std::vector<int> channels{};

    int rateHz() const { return recording.rateHz() * expansion; }
};

/// A stretch of a recording's spectrogram, through a lens. Times are real seconds from the
/// recording's start. Only frames that lie wholly inside it count, so its ends are no clicks.
class Strip {
public:
    Strip(const Soundscape& sound, const Lens& lens, double fromSeconds, double toSeconds);
    /// All that is needed to judge a call with its middle at this time.
    static Strip around(const Soundscape& sound, const Lens& lens, double seconds);

    const Lens& lens() const { return m_lens; }
    const FrameGrid& grid() const { return m_grid; }

    /// The powers as frames x bins, averaged over the channels.
    const Matrix& fine() const { return m_fine; }
    /// The rows and columns of fine() whose middles lie in a range.
    Range framesIn(double fromSeconds, double toSeconds) const;
    Range binsIn(double lowHz, double highHz) const;
    double secondsAt(Index frame) const;
    double hzAt(Index bin) const;
    /// For each column of fine(), the value of the lens's row that it lies in.
    std::vector<float> spreadOverBins(std::span<const float> rows) const;

    /// The powers of the lens's rows, as moments x rows. Those that the strip lacks are zero.
    Matrix columns(double firstSeconds, double stepSeconds, Index count) const;
    /// The power of each row's background round a time.
    std::vector<float> floorAt(double seconds) const;
    /// Among the recording's.
    int loudestChannel(double fromSeconds, double toSeconds) const;

private:
    /// Each column is the mean over about `width` seconds.
    Matrix pooled(double firstSeconds, double stepSeconds, Index count, double width) const;

    Lens m_lens;
    FrameGrid m_grid;
    std::vector<int> m_channels;
    FrameRange m_frames;
    Range m_bins;
    Matrix m_fine;
    Matrix m_rows;
    Matrix m_channelPowers;
};

} // namespace stemma::calls
