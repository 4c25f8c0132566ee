#include "core/dsp/Stft.h"

#include <cmath>
#include <functional>
#include <numbers>

namespace stemma {

Stft::Stft(const FrameGrid& grid)
    : m_fft(grid.fftSize()), m_windows(windowsFor(grid)), m_buffer(grid.fftSize())
{
}

std::shared_ptr<const Stft::Windows> Stft::windowsFor(const FrameGrid& grid)
{
    // They cost as much as a dozen transforms, and a thread's next task mostly has the same grid.
    thread_local std::shared_ptr<const Windows> last;
    if (last && last->grid == grid) {
        return last;
    }
    const int size = grid.windowSamples();
    Windows windows{grid, std::vector<float>(size), std::vector<float>(size)};
    std::vector<double> overlappedSquares(grid.hopSamples());
    for (int n = 0; n < size; ++n) {
        const auto hann = static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * n / size));
        windows.analysis[n] = hann;
        overlappedSquares[n % grid.hopSamples()] += static_cast<double>(hann) * hann;
    }
    // The least-squares inverse of Griffin and Lim (1984), eq. 6.
    for (int n = 0; n < size; ++n) {
        windows.synthesis[n] = static_cast<float>(
            windows.analysis[n] / (overlappedSquares[n % grid.hopSamples()] * grid.fftSize()));
    }
    return last = std::make_shared<const Windows>(std::move(windows));
}

void Stft::analyse(std::span<const float> samples, std::span<Complex> spectrum)
{
    const auto padding = std::transform(m_windows->analysis.begin(), m_windows->analysis.end(),
                                        samples.begin(), m_buffer.begin(), std::multiplies());
    std::fill(padding, m_buffer.end(), 0.0F);
    m_fft.forward(m_buffer, spectrum);
}

void Stft::synthesise(std::span<const Complex> spectrum, std::span<float> samples)
{
    m_fft.inverse(spectrum, m_buffer);
    for (std::size_t n = 0; n < m_windows->synthesis.size(); ++n) {
        samples[n] += m_buffer[n] * m_windows->synthesis[n];
    }
}

} // namespace stemma
