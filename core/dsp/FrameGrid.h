#pragma once

#include "core/base/Range.h"

namespace stemma {

/// Where the frames (spectrogram columns) of a recording lie. They start before the first sample
/// and end after the last, so that the ends are covered as fully as the middle.
class FrameGrid {
public:
    /// The hop is at most half of the window.
    FrameGrid(int rateHz, int windowSamples, int hopSamples);

    /// The size nearest to a duration among 2^n and 3 * 2^n samples, which transform quickly.
    static int windowNear(double seconds, int rateHz);
    /// The smallest even size, at least `size`, that is quick to transform. It is the same for both
    /// FFT libraries, so that a project opens with either.
    static int fastSize(int size);

    int rateHz() const { return m_rateHz; }
    int windowSamples() const { return m_windowSamples; }
    int hopSamples() const { return m_hopSamples; }
    /// The window, padded with zeros to a quick size.
    int fftSize() const { return m_fftSize; }
    int bins() const { return m_fftSize / 2 + 1; }
    double binWidthHz() const { return static_cast<double>(m_rateHz) / m_fftSize; }
    double hopSeconds() const { return static_cast<double>(m_hopSamples) / m_rateHz; }

    /// The frames that overlap any of these samples, whose positions are not negative.
    FrameRange framesOver(SampleRange samples) const;
    /// The samples under any of these frames.
    SampleRange samplesUnder(FrameRange frames) const;

    double centreSeconds(Index frame) const;
    /// The inverse of centreSeconds(), with a fraction.
    double frameAt(double seconds) const;

    bool operator==(const FrameGrid&) const = default;

private:
    int m_rateHz;
    int m_windowSamples;
    int m_hopSamples;
    int m_fftSize;
};

} // namespace stemma
