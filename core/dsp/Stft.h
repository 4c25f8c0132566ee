#pragma once

#include "core/dsp/Fft.h"
#include "core/dsp/FrameGrid.h"

#include <memory>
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
    struct Windows {
        FrameGrid grid;
        std::vector<float> analysis;
        std::vector<float> synthesis;
    };

    static std::shared_ptr<const Windows> windowsFor(const FrameGrid& grid);

    Fft m_fft;
    std::shared_ptr<const Windows> m_windows;
    std::vector<float> m_buffer;
};

} // namespace stemma
