#pragma once

#include <complex>
#include <memory>
#include <span>

namespace stemma {

using Complex = std::complex<float>;

/// The transform of an even number of real samples to size / 2 + 1 bins. One thread per object.
/// STEMMA_FFT chooses the library behind it: FftByFftw.cpp or FftByKissFft.cpp.
class Fft {
public:
    explicit Fft(int size);

    void forward(std::span<const float> samples, std::span<Complex> spectrum);
    /// Unscaled: forward and then inverse multiplies the samples by the size.
    void inverse(std::span<const Complex> spectrum, std::span<float> samples);

private:
    struct Plans;
    std::unique_ptr<Plans, void (*)(Plans*)> m_plans;
};

} // namespace stemma
