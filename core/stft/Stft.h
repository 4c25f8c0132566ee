#pragma once

#include "core/stft/Fft.h"
#include "core/stft/FrameGrid.h"

#include <vector>

namespace stemma {

/// Transforms single frames under a Hann window. Synthesising every frame that overlaps a sample
/// gives that sample back, for any hop. One thread per object.
class Stft {
public:
    explicit Stft(const FrameGrid& grid);

    /// Reads one window of samples and writes the grid's bins.
    void analyse(std::span<const float> samples, std::span<Complex> spectrum);
    /// Adds the frame's part to one window of samples.
    void synthesise(std::span<const Complex> spectrum, std::span<float> samples);

private:
    Fft m_fft;
    std::vector<float> m_analysisWindow;
    std::vector<float> m_synthesisWindow;
    std::vector<float> m_buffer;
};

} // namespace stemma
