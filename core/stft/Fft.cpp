#include "core/stft/Fft.h"

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace stemma {
namespace {

fftwf_complex* cellsOf(AlignedVector<Complex>& spectrum)
{
    return reinterpret_cast<fftwf_complex*>(spectrum.data());
}

} // namespace

int Fft::fastSize(int size)
{
    for (int half = std::max((size + 1) / 2, 1);; ++half) {
        int rest = half;
        for (const int prime : {2, 3, 5}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return 2 * half;
        }
    }
}

Fft::Fft(int size) : m_samples(size), m_spectrum(size / 2 + 1) {}

void Fft::forward(std::span<const float> samples, std::span<Complex> spectrum)
{
    m_forward = m_forward != nullptr ? m_forward : planFor(false);
    std::copy_n(samples.begin(), m_samples.size(), m_samples.begin());
    fftwf_execute_dft_r2c(m_forward, m_samples.data(), cellsOf(m_spectrum));
    std::ranges::copy(m_spectrum, spectrum.begin());
}

void Fft::inverse(std::span<const Complex> spectrum, std::span<float> samples)
{
    m_inverse = m_inverse != nullptr ? m_inverse : planFor(true);
    std::copy_n(spectrum.begin(), m_spectrum.size(), m_spectrum.begin());
    fftwf_execute_dft_c2r(m_inverse, cellsOf(m_spectrum), m_samples.data());
    std::ranges::copy(m_samples, samples.begin());
}

// A plan serves all threads, on any arrays that are aligned alike, and lasts as long as the
// process. It is estimated, because one that was timed would differ from run to run.
fftwf_plan_s* Fft::planFor(bool inverse)
{
    static std::mutex planning;
    static auto& plans = *new std::map<std::pair<int, bool>, fftwf_plan>;
    const auto size = static_cast<int>(m_samples.size());
    const std::scoped_lock lock(planning);
    fftwf_plan& plan = plans[{size, inverse}];
    if (plan == nullptr) {
        plan =
            inverse
                ? fftwf_plan_dft_c2r_1d(size, cellsOf(m_spectrum), m_samples.data(), FFTW_ESTIMATE)
                : fftwf_plan_dft_r2c_1d(size, m_samples.data(), cellsOf(m_spectrum), FFTW_ESTIMATE);
    }
    return plan;
}

} // namespace stemma
