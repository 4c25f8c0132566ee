#include "core/stft/Stft.h"

#include <cmath>
#include <functional>
#include <numbers>

namespace stemma {

Stft::Stft(const FrameGrid& grid)
    : m_fft(grid.fftSize()), m_analysisWindow(grid.windowSamples()),
      m_synthesisWindow(grid.windowSamples()), m_buffer(grid.fftSize())
{
    const int size = grid.windowSamples();
    std::vector<double> overlappedSquares(grid.hopSamples());
    for (int n = 0; n < size; ++n) {
        const auto hann = static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * n / size));
        m_analysisWindow[n] = hann;
        overlappedSquares[n % grid.hopSamples()] += static_cast<double>(hann) * hann;
    }
    // The least-squares inverse of Griffin and Lim (1984), eq. 6.
    for (int n = 0; n < size; ++n) {
        m_synthesisWindow[n] = static_cast<float>(
            m_analysisWindow[n] / (overlappedSquares[n % grid.hopSamples()] * grid.fftSize()));
    }
}

void Stft::analyse(std::span<const float> samples, std::span<Complex> spectrum)
{
    const auto padding = std::transform(m_analysisWindow.begin(), m_analysisWindow.end(),
                                        samples.begin(), m_buffer.begin(), std::multiplies());
    std::fill(padding, m_buffer.end(), 0.0F);
    m_fft.forward(m_buffer, spectrum);
}

void Stft::synthesise(std::span<const Complex> spectrum, std::span<float> samples)
{
    m_fft.inverse(spectrum, m_buffer);
    for (std::size_t n = 0; n < m_synthesisWindow.size(); ++n) {
        samples[n] += m_buffer[n] * m_synthesisWindow[n];
    }
}

} // namespace stemma
