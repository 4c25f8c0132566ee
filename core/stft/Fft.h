#pragma once

#include "core/base/AlignedVector.h"

#include <complex>
#include <span>

struct fftwf_plan_s;

namespace stemma {

using Complex = std::complex<float>;

/// The transform of `size` real samples to size / 2 + 1 bins. One thread per object.
class Fft {
public:
    /// The smallest even size, at least `size`, that is quick to transform.
    static int fastSize(int size);

    explicit Fft(int size);

    void forward(std::span<const float> samples, std::span<Complex> spectrum);
    /// Unscaled: forward and then inverse multiplies the samples by the size.
    void inverse(std::span<const Complex> spectrum, std::span<float> samples);

private:
    fftwf_plan_s* planFor(bool inverse);

    AlignedVector<float> m_samples;
    AlignedVector<Complex> m_spectrum;
    fftwf_plan_s* m_forward = nullptr;
    fftwf_plan_s* m_inverse = nullptr;
};

} // namespace stemma
